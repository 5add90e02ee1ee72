import { create } from 'zustand';

/** The name that votes, edits and reviews are saved under. Empty until it has been given. */
export const usePerson = create(() => ({ name: localStorage.getItem('judge') ?? '' }));

export function setPerson(name: string): void {
  localStorage.setItem('judge', name);
  usePerson.setState({ name });
}
