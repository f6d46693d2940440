// One layer for each level of precedence, loosest first. Chains are loops, so their length costs no
// stack. Every part that matters has a label, so the parser need not keep lists of children.
parser grammar FilterParser;

options {
    tokenVocab = FilterLexer;
}

filter      : condition=disjunction? EOF;
disjunction : operands+=conjunction (OR operands+=conjunction)*;
conjunction : operands+=negation (AND operands+=negation)*;
negation    : nots+=NOT* operand=predicate;

predicate
    : left=sum
      ( test=COMPARATOR right=sum
      | test=IS negated=NOT? NULL
      | negated=NOT?
        ( test=IN OPEN items+=disjunction (COMMA items+=disjunction)* CLOSE
        | test=IN_LIST list=reference
        | test=LIKE right=sum (ESCAPE escape=sum)?
        | test=BETWEEN right=sum AND high=sum
        )
      )?
    ;

sum     : operands+=product (operators+=(PLUS | MINUS) operands+=product)*;
product : operands+=signed (operators+=(STAR | SLASH | PERCENT) operands+=signed)*;
signed  : signs+=(PLUS | MINUS)* operand=primary;

primary
    : STRING | NUMBER | TRUE | FALSE | NULL | INF | NAN | PARAMETER
    | OPEN inner=disjunction CLOSE
    | EXISTS OPEN field=reference CLOSE
    | (SOME | EVERY) variable=name IN_LIST field=reference SATISFIES inner=disjunction END
    | invocation=call
    | field=reference
    ;

call      : (vendor=NAME COLON)? callee=NAME OPEN (args+=disjunction (COMMA args+=disjunction)*)? CLOSE;
reference : head=name steps+=step*;
step      : DOT key=name | OPEN_BRACKET index=sum CLOSE_BRACKET;
name      : NAME | DOUBLE_QUOTED | OPEN_BRACKET NAME_AND_BRACKET;

// What a Service Bus rule does to a message that matches. Of the comparators, only = assigns.
action    : (statements+=statement SEMICOLON?)+ EOF;
statement : SET target=reference COMPARATOR value=sum | REMOVE target=reference;
