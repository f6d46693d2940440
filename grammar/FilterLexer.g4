// The tokens of every dialect. Each dialect narrows them in compiler/front/parse/tokenize.ts,
// which can then name another dialect's syntax when it meets it.
lexer grammar FilterLexer;

// IN_LIST is an IN that no bracket follows, in a dialect with quantifiers. The others are tokens only
// in the action of a Service Bus rule, so a filter may use `set` and `remove` as names.
tokens { IN_LIST, SET, REMOVE, SEMICOLON }

AND    : A N D;
OR     : O R;
NOT    : N O T;
IN     : I N;
IS     : I S;
LIKE   : L I K E;
ESCAPE : E S C A P E;
NULL   : N U L L;
TRUE   : T R U E;
FALSE  : F A L S E;

// Reserved in some dialects, plain names in the others.
BETWEEN   : B E T W E E N;
EXISTS    : E X I S T S;
SOME      : S O M E;
EVERY     : E V E R Y;
SATISFIES : S A T I S F I E S;
END       : E N D;
INF       : I N F;
NAN       : N A N;

COMPARATOR : '=' | '<>' | '!=' | '<' | '<=' | '>' | '>=';
PLUS       : '+';
MINUS      : '-';
STAR       : '*';
SLASH      : '/';
PERCENT    : '%';

OPEN          : '(';
CLOSE         : ')';
OPEN_BRACKET  : '[';
CLOSE_BRACKET : ']';
COMMA         : ',';
DOT           : '.';
COLON         : ':';

NUMBER
    : '0' X HEX* L?
    | '0' X HEX* ('.' HEX*)? P [+-]? DIGITS (D | F)?
    | '0' B DIGITS L?
    | (DIGITS ('.' DIGITS?)? | '.' DIGITS) (E [+-]? DIGITS)? (D | F | L)?
    ;

STRING        : '\'' (~'\'' | '\'\'')* '\'';
DOUBLE_QUOTED : '"' (~'"' | '""')* '"';
PARAMETER     : '@' WORD;
NAME          : WORD;

SPACE : [ \t\r\n\f]+ -> skip;

// No rule of the parser takes these. They make every text lexable, so that errors are ours to word.
STRAY : '==' '='? | '!==' | '=>' | '=<' | '=~' | '&&' | '||' | .;

// Anything beyond ASCII may be a letter: the dialect decides, with today's Unicode tables.
fragment WORD   : [a-zA-Z_$\u0080-\uFFFF] [a-zA-Z0-9_$\u0080-\uFFFF]*;
fragment DIGITS : [0-9] [0-9_]*;
fragment HEX    : [0-9a-fA-F_];

fragment A : [aA];
fragment B : [bB];
fragment C : [cC];
fragment D : [dD];
fragment E : [eE];
fragment F : [fF];
fragment I : [iI];
fragment K : [kK];
fragment L : [lL];
fragment M : [mM];
fragment N : [nN];
fragment O : [oO];
fragment P : [pP];
fragment R : [rR];
fragment S : [sS];
fragment T : [tT];
fragment U : [uU];
fragment V : [vV];
fragment W : [wW];
fragment X : [xX];
fragment Y : [yY];

// Entered after a '[' that does not follow a field, and so opens a name instead of an index.
mode BRACKETED;

NAME_AND_BRACKET : (~']' | ']]')* ']' -> popMode;
BROKEN_NAME      : . -> popMode;
