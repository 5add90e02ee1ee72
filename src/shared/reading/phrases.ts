// The wordings that the reader knows. Every repeat is bounded, so that reading takes linear time on any reply.

/** Whole words in any script that has spaces. `\b` knows only ASCII. */
export const anyWord = (list: string): string => String.raw`(?<![\p{L}\p{N}])(?:${list})(?![\p{L}\p{N}])`;
export const pattern = (source: string, flags = ''): RegExp => new RegExp(source, `iu${flags}`);

export const OPTION_NOUN = `(?:${anyWord('options?|choices?|captions?|sentences?|descriptions?|statements?|letter|opción|opção|opzione|optie|вариант')}|选项|選項|選択肢)`;
export const ANSWER_NOUN = `(?:${anyWord(
  'answers?|ans|antwort|antwoord|respuesta|resposta|réponse|risposta|ответ|відповідь|odpowiedź|cevap|jawaban(?:nya)?|đáp án|الإجابة|उत्तर',
)}|答案|答え|正解|解答|回答|정답|답)`;
export const PRAISE = String.raw`(?:best|better|correct|right|closest|final|(?:most|more) \w{1,20}|appropriate|suitable|accurate)`;
export const ADVERB = `(?:${anyWord('(?:most )?\\w{2,16}ly|therefore|thus|then|hence|indeed|still|also|now|maybe|perhaps|also|daher')})`;
export const IS = `(?:${anyWord(
  "is|are|was|remains|(?:would|will|should|must|has to|seems to|appears to) (?:\\w{2,16}ly )?be|it['’]s|that['’]s|ist|lautet|es|sería|est|è|é|adalah|là|это|هي",
)}|应该?[是为选]|[是为為は은는])`;

export const NEGATION = pattern(
  `${anyWord('not|never|nor|neither|none|nothing|no (?:reason|evidence|sign)|doubt|false|cannot|unlikely|than|unlike|instead of|except|rules? out|ruling out|ruled out|eliminat\\w{1,4}|exclud\\w{1,4}|incorrect(?:ly)?|wrong|worst|least|distractors?')}|n['’]t`,
);
/** A denial in another language. Word order varies, so it denies its whole clause. */
export const OTHER_NEGATION = pattern(
  `${anyWord(
    "nicht|kein\\p{L}{0,2}|falsch\\p{L}{0,2}|niet|geen|onjuist|fout|no (?:es|son|creo|está|puede|sería|se)|tampoco|incorrect[aoe]s?|não|errad[ao]|non (?:è|sono|può|si)|sbagliat[ao]|errat[ao]|n['’]est|pas|faux|fausse|не|нет|ні|неверн\\p{L}{1,3}|неправильн\\p{L}{1,3}|nie|není|değil\\p{L}{0,4}|yanlış|bukan\\p{L}{0,3}|tidak|salah|không|inte|ikke|ei ole|δεν|nu este|nem|ليس\\p{L}?|لا|نیست|לא|नहीं",
  )}|[不非没沒错錯误誤]|排除|ない|なく|ません|違|틀[렸린]|아니|아닙|아닌|않|ไม่`,
);

export const CONDITION = pattern(
  `${anyWord('if|unless|whether|otherwise|suppose|supposing|could|might|may|possible|possibly|alternatively|either|wenn|falls|si|если')}|如果|若|可能|もし|만약`,
);
/** What would hold in another case than this one. */
export const COUNTERFACTUAL = pattern(
  String.raw`\b(?:if|unless)\b[^.\n]{0,120}\b(?:were|had(?! to (?:guess|choose|pick|select))|would)\b|\bwould\b[^.\n]{0,120}\b(?:if|unless)\b|\bwould (?:have|need|require|mean|imply)\b|^(?:had|were)\b`,
);
export const FORCED_GUESS = /\bif (?:i|we|one) (?:really )?(?:had to|have to|must|were to)|\bif forced\b/gi;
/** Someone else's answer, an earlier one, or talk of the task. */
export const NOT_OWN_ANSWER = pattern(
  String.raw`\b(?:going to say|thought|guessed|said|says|claims?|at first|initially|originally|tempt\w{1,3}|(?:might|may|could|would|some|many|people) (?:\w{1,12} )?(?:think|assume|believe|argue|expect)|(?:to|must|let['’]s|let me|please) (?:find|determine|identify|check|verify|see|look)|consider|examine|start with|for example|such as|e\.g|format|(?:next|second)[ -](?:best|most|closest)|runner-up|other (?:option|choice))\b|\b(?:next|second|other|another|alternative|previous|earlier|initial|first|original|your|their|his|her|(?!it|that)\w{1,12}['’]s|common|obvious|naive|intuitive)[ -](?:\w{1,12} )?$`,
);

const CLAUSE_START = String.raw`(?<=^|[\n.!?,;:…—–(。-] ?|\b(?:but|oh|hmm|no|ah|oops) )`;
/** Takes back what was said before it. */
export const RETRACTION = pattern(
  String.raw`${CLAUSE_START}(?:(?:no )?wait(?! (?:for|until|time))|hold on|no(?=[,!…]| [-–—])|nope|oops|sorry|correction|edit(?=:)|warte|nein|espera|attendez|стоп|нет)(?![\p{L}\p{N}])|\b(?:scratch that|never mind|on second thoughts?|on reflection|my (?:mistake|bad|error)|i (?:was|am) (?:wrong|mistaken)|i (?:made an? (?:mistake|error)|misread|miscounted|mixed up|take (?:that|it) back|changed? my (?:mind|answer))|(?:that|this)(?:['’]s| is| was| can['’]t be| cannot be) (?:wrong|incorrect|not (?:right|correct))\b|let me (?:reconsider|rethink|redo|correct|recount|recalculate))|等等[,!.。]|不对|更正`,
  'g',
);
/** May bring a correction, and may only add a detail. */
export const SECOND_LOOK = pattern(
  String.raw`${CLAUSE_START}(?:actually|hmm+|or rather|i meant?|make that|(?:up)?on (?:closer|further) \w{1,20}|looking (?:again|closer|more closely))\b`,
  'g',
);
export const CONCLUDES = pattern(
  String.raw`(?:^|[,;] |\band )(?:so|therefore|thus|hence|overall|finally|ultimately|in (?:conclusion|summary|short)|that leaves)\b|所以|因此|综上`,
);
/** Says that the question cannot be answered, or that no option fits. */
export const DECLINES =
  /^(?:neither|none|n\/a)\b|\b(?:none|neither) of (?:the|these|them)\b|\bnot (?:among|one of|listed|an option|in the (?:options|choices))|\b(?:can ?not|can['’]t|unable to|not able to|impossible to|not possible to|(?:hard|difficult) to|no way to)(?: be)?(?: \w{1,20}ly)? (?:tell|say|determin|answer|know|decid|choose|identif|help|provide|assess|ascertain|view|watch|access)|\b(?:not sure|unsure|unclear|uncertain|do(?: not|n['’]t) know|not enough information|no idea)\b|无法(?:确定|判断|回答)/i;
