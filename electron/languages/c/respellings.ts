import { withoutDirectives } from '../base/preprocessor.ts';
import { type Respelling, asName, bracketed } from '../base/respell.ts';

const ARGUMENTS = bracketed('(', ')');
/** A macro is told by its capitals, or by two underscores. */
const MACRO = String.raw`\b(?:_?[A-Z][A-Z\d_]{2,100}|X{1,2}|(?:__|PRI|SCN)\w{1,100})\b`;
const BUILT_IN = String.raw`(?:void|char|short|int|long|float|double|signed|unsigned|bool|auto|const|static|inline|extern|struct|enum|union|class|virtual|explicit|constexpr|template|typedef|friend)\b`;
const pattern = (source: string): RegExp => new RegExp(source, 'gm');

/** No macro is expanded, so those that stand where the grammar allows no name are hidden. */
export const respellings: readonly Respelling[] = [
  withoutDirectives,
  // The grammar takes `class EXPORT Name {` for a function, without an error.
  {
    find: pattern(
      String.raw`${MACRO}(?<=\b(class|struct) \w+)(${ARGUMENTS})?(?=\s+(?!final\b)\w+(\s+final)?\s*(\{|:[^:]))`,
    ),
    to: '',
    always: true,
  },
  // On a line of its own: `Q_OBJECT`, `BEGIN_NAMESPACE(app)`.
  {
    find: pattern(
      String.raw`${MACRO}(?<=(^(?<![^])|[;{}:A-Z)])\s{0,2000}^[ \t]{0,200}\w+)(\s{0,9}${ARGUMENTS}|(?!\s{0,200}[\w:~]+\())(?=[ \t]*$)(?!\s{0,200}[{:;.<=,)?&|+])`,
    ),
    to: '',
    always: true,
  },
  // Among strings: `"%" PRIu64 "\n"`.
  { find: pattern(String.raw`${MACRO}((?<="\s{0,200}\w+)(?=\s{0,200}[",;)])|(?=\s{0,200}"))`), to: '' },
  // Before a declaration's type, between that and its name, or after its name: `API int CALL run(void) LOCKED(m);`.
  {
    find: pattern(
      String.raw`${MACRO}(${ARGUMENTS})?(?=\s+(${BUILT_IN}|[\w:]+(<[^;(){}]{0,200}>)?[\s*&]+[\w:~]+\s*[(;=[]))`,
    ),
    to: '',
  },
  {
    find: pattern(
      String.raw`${MACRO}(?<=\b(?!(return|else|case|const|static|inline|extern|struct|typedef|new)\b)\w{0,50}[a-z]\w{0,50}[ *]+\w+)(?=\s{0,200}\*|\s{1,200}\w+\s{0,9}[([;,)=])`,
    ),
    to: '',
  },
  { find: pattern(String.raw`${MACRO}(?<=\(\w+)(?=\s?\*\s?\w+\)\s*\()`), to: '' },
  {
    find: pattern(
      String.raw`${MACRO}(?<=(\)|\]|\b(const|override|noexcept)|[\w>*&] +[a-z_]\w*)\s{1,200}\w+)(${ARGUMENTS})?(?=\s*([;{=:]|${MACRO}))`,
    ),
    to: '',
  },
  // In lower case, or before a constructor: `local int run(`, `INLINE Cache(`.
  {
    find: pattern(
      String.raw`\b(?!${BUILT_IN}|(return|else|case|goto|new|delete|throw|do|using|typename|volatile|register|mutable|thread_local)\b)[a-z_]\w{1,50}(?<=^[ \t]{0,200}\w+)(?= +(${BUILT_IN} +[\w*]|\w+[ *]+\w+ ?[([;=]))`,
    ),
    to: '',
  },
  { find: pattern(String.raw`${MACRO}(?<=^[ \t]{1,200}\w+)(?= (~?\w+|operator\S{1,3})\()`), to: '' },
  // For `try`, for `catch`, and for a template's parameter.
  { find: /\b[A-Z_]{1,50}_TRY(?=\s?\{)/g, to: 'try' },
  { find: /\b[A-Z_]{1,50}_CATCH(?= ?\()/g, to: 'catch' },
  {
    find: pattern(String.raw`${MACRO}(?<=\btemplate ?<([^;{}]{0,500},\s{0,200})?\w+)${ARGUMENTS}(?=[,>])`),
    to: 'int',
  },
  // The head of a loop: `list_for_each(item, list) {`.
  {
    find: pattern(String.raw`\b\w{0,50}(for_?each|FOR_?EACH)\w{0,50} ?(?=${ARGUMENTS}\s*[{\w])`),
    to: 'switch',
  },
  // A type as a macro's argument: `va_arg(list, char *)`, `container_of(p, struct node, link)`.
  {
    find: /\b(struct|union|enum|unsigned|const)(?<=\w\([^;{}]{0,200})(?= \w+ ?\**\s*[,)])|\*(?<=\w ?\*)\*{0,2}(?=[,)])/g,
    to: '',
  },
  {
    find: /\b(void|char|short|int|long|float|double|unsigned|size_t)(?<=\w\(([^;{}()]{0,200}, ?)?\w+)(?= ?\**[,)])/g,
    to: asName,
  },
  // A macro that makes a type: `LIST_HEAD(node) head;`.
  {
    find: pattern(String.raw`(?=\()(?<=^[ \t]{0,200}(static )?${MACRO})\([\w ,*]{1,200}\)(?= \*?\w+;)`),
    to: '',
  },
  // `new Node*[count]`.
  { find: /\*(?<=\bnew [\w:<> ]{1,100}\*)(?=\[)/g, to: '' },
  // C may use C++'s words as names.
  {
    find: /\b(new|delete|class|this|template|typename|namespace|operator|private|public|try|catch|throw|using|virtual|friend|export|explicit|concept|requires|and|or|not|xor)(?=\s?([,;)[.]|->|[=!]=? ))/g,
    to: asName,
  },
  // The declarations between the parameters and the body of an old C function.
  { find: /\)(?<=\w ?\(\w+(,\s{0,20}\w+){0,30}\))\s{1,20}\w[^{}=()]{1,1000};\s{0,20}(?=^\{)/gm, to: ')' },
  // Qt's sections and signals.
  { find: /\b(slots|Q_SLOTS)(?=:)|\b(signals|Q_SIGNALS):(?!:)|\b(emit|Q_EMIT)(?= \w)/gm, to: '' },
];
