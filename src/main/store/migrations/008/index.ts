// Format 8, a file for each subject. They run in this order, as one transaction.

export const format8 = [].join('');
