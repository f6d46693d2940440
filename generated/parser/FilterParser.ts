// Generated from grammar/FilterParser.g4 by ANTLR 4.9.0-SNAPSHOT


import { ATN } from "antlr4ts/atn/ATN.js";
import { ATNDeserializer } from "antlr4ts/atn/ATNDeserializer.js";
import { FailedPredicateException } from "antlr4ts/FailedPredicateException.js";
import { NotNull } from "antlr4ts/Decorators.js";
import { NoViableAltException } from "antlr4ts/NoViableAltException.js";
import { Override } from "antlr4ts/Decorators.js";
import { Parser } from "antlr4ts/Parser.js";
import { ParserRuleContext } from "antlr4ts/ParserRuleContext.js";
import { ParserATNSimulator } from "antlr4ts/atn/ParserATNSimulator.js";
import { ParseTreeListener } from "antlr4ts/tree/ParseTreeListener.js";
import { ParseTreeVisitor } from "antlr4ts/tree/ParseTreeVisitor.js";
import { RecognitionException } from "antlr4ts/RecognitionException.js";
import { RuleContext } from "antlr4ts/RuleContext.js";
//import { RuleVersion } from "antlr4ts/RuleVersion.js";
import { TerminalNode } from "antlr4ts/tree/TerminalNode.js";
import { Token } from "antlr4ts/Token.js";
import { TokenStream } from "antlr4ts/TokenStream.js";
import { Vocabulary } from "antlr4ts/Vocabulary.js";
import { VocabularyImpl } from "antlr4ts/VocabularyImpl.js";

import * as Utils from "antlr4ts/misc/Utils.js";


export class FilterParser extends Parser {
	public static readonly IN_LIST = 1;
	public static readonly SET = 2;
	public static readonly REMOVE = 3;
	public static readonly SEMICOLON = 4;
	public static readonly AND = 5;
	public static readonly OR = 6;
	public static readonly NOT = 7;
	public static readonly IN = 8;
	public static readonly IS = 9;
	public static readonly LIKE = 10;
	public static readonly ESCAPE = 11;
	public static readonly NULL = 12;
	public static readonly TRUE = 13;
	public static readonly FALSE = 14;
	public static readonly BETWEEN = 15;
	public static readonly EXISTS = 16;
	public static readonly SOME = 17;
	public static readonly EVERY = 18;
	public static readonly SATISFIES = 19;
	public static readonly END = 20;
	public static readonly INF = 21;
	public static readonly NAN = 22;
	public static readonly COMPARATOR = 23;
	public static readonly PLUS = 24;
	public static readonly MINUS = 25;
	public static readonly STAR = 26;
	public static readonly SLASH = 27;
	public static readonly PERCENT = 28;
	public static readonly OPEN = 29;
	public static readonly CLOSE = 30;
	public static readonly OPEN_BRACKET = 31;
	public static readonly CLOSE_BRACKET = 32;
	public static readonly COMMA = 33;
	public static readonly DOT = 34;
	public static readonly COLON = 35;
	public static readonly NUMBER = 36;
	public static readonly STRING = 37;
	public static readonly DOUBLE_QUOTED = 38;
	public static readonly PARAMETER = 39;
	public static readonly NAME = 40;
	public static readonly SPACE = 41;
	public static readonly STRAY = 42;
	public static readonly NAME_AND_BRACKET = 43;
	public static readonly BROKEN_NAME = 44;
	public static readonly RULE_filter = 0;
	public static readonly RULE_disjunction = 1;
	public static readonly RULE_conjunction = 2;
	public static readonly RULE_negation = 3;
	public static readonly RULE_predicate = 4;
	public static readonly RULE_sum = 5;
	public static readonly RULE_product = 6;
	public static readonly RULE_signed = 7;
	public static readonly RULE_primary = 8;
	public static readonly RULE_call = 9;
	public static readonly RULE_reference = 10;
	public static readonly RULE_step = 11;
	public static readonly RULE_name = 12;
	public static readonly RULE_action = 13;
	public static readonly RULE_statement = 14;
	// tslint:disable:no-trailing-whitespace
	public static readonly ruleNames: string[] = [
		"filter", "disjunction", "conjunction", "negation", "predicate", "sum", 
		"product", "signed", "primary", "call", "reference", "step", "name", "action", 
		"statement",
	];

	private static readonly _LITERAL_NAMES: Array<string | undefined> = [
		undefined, undefined, undefined, undefined, undefined, undefined, undefined, 
		undefined, undefined, undefined, undefined, undefined, undefined, undefined, 
		undefined, undefined, undefined, undefined, undefined, undefined, undefined, 
		undefined, undefined, undefined, "'+'", "'-'", "'*'", "'/'", "'%'", "'('", 
		"')'", "'['", "']'", "','", "'.'", "':'",
	];
	private static readonly _SYMBOLIC_NAMES: Array<string | undefined> = [
		undefined, "IN_LIST", "SET", "REMOVE", "SEMICOLON", "AND", "OR", "NOT", 
		"IN", "IS", "LIKE", "ESCAPE", "NULL", "TRUE", "FALSE", "BETWEEN", "EXISTS", 
		"SOME", "EVERY", "SATISFIES", "END", "INF", "NAN", "COMPARATOR", "PLUS", 
		"MINUS", "STAR", "SLASH", "PERCENT", "OPEN", "CLOSE", "OPEN_BRACKET", 
		"CLOSE_BRACKET", "COMMA", "DOT", "COLON", "NUMBER", "STRING", "DOUBLE_QUOTED", 
		"PARAMETER", "NAME", "SPACE", "STRAY", "NAME_AND_BRACKET", "BROKEN_NAME",
	];
	public static readonly VOCABULARY: Vocabulary = new VocabularyImpl(FilterParser._LITERAL_NAMES, FilterParser._SYMBOLIC_NAMES, []);

	// @Override
	// @NotNull
	public get vocabulary(): Vocabulary {
		return FilterParser.VOCABULARY;
	}
	// tslint:enable:no-trailing-whitespace

	// @Override
	public get grammarFileName(): string { return "FilterParser.g4"; }

	// @Override
	public get ruleNames(): string[] { return FilterParser.ruleNames; }

	// @Override
	public get serializedATN(): string { return FilterParser._serializedATN; }

	protected createFailedPredicateException(predicate?: string, message?: string): FailedPredicateException {
		return new FailedPredicateException(this, predicate, message);
	}

	constructor(input: TokenStream) {
		super(input);
		this._interp = new ParserATNSimulator(FilterParser._ATN, this);
	}
	// @RuleVersion(0)
	public filter(): FilterContext {
		let _localctx: FilterContext = new FilterContext(this._ctx, this.state);
		this.enterRule(_localctx, 0, FilterParser.RULE_filter);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 31;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			if ((((_la) & ~0x1F) === 0 && ((1 << _la) & ((1 << FilterParser.NOT) | (1 << FilterParser.NULL) | (1 << FilterParser.TRUE) | (1 << FilterParser.FALSE) | (1 << FilterParser.EXISTS) | (1 << FilterParser.SOME) | (1 << FilterParser.EVERY) | (1 << FilterParser.INF) | (1 << FilterParser.NAN) | (1 << FilterParser.PLUS) | (1 << FilterParser.MINUS) | (1 << FilterParser.OPEN) | (1 << FilterParser.OPEN_BRACKET))) !== 0) || ((((_la - 36)) & ~0x1F) === 0 && ((1 << (_la - 36)) & ((1 << (FilterParser.NUMBER - 36)) | (1 << (FilterParser.STRING - 36)) | (1 << (FilterParser.DOUBLE_QUOTED - 36)) | (1 << (FilterParser.PARAMETER - 36)) | (1 << (FilterParser.NAME - 36)))) !== 0)) {
				{
				this.state = 30;
				_localctx._condition = this.disjunction();
				}
			}

			this.state = 33;
			this.match(FilterParser.EOF);
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public disjunction(): DisjunctionContext {
		let _localctx: DisjunctionContext = new DisjunctionContext(this._ctx, this.state);
		this.enterRule(_localctx, 2, FilterParser.RULE_disjunction);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 35;
			_localctx._conjunction = this.conjunction();
			_localctx._operands.push(_localctx._conjunction);
			this.state = 40;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			while (_la === FilterParser.OR) {
				{
				{
				this.state = 36;
				this.match(FilterParser.OR);
				this.state = 37;
				_localctx._conjunction = this.conjunction();
				_localctx._operands.push(_localctx._conjunction);
				}
				}
				this.state = 42;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
			}
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public conjunction(): ConjunctionContext {
		let _localctx: ConjunctionContext = new ConjunctionContext(this._ctx, this.state);
		this.enterRule(_localctx, 4, FilterParser.RULE_conjunction);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 43;
			_localctx._negation = this.negation();
			_localctx._operands.push(_localctx._negation);
			this.state = 48;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			while (_la === FilterParser.AND) {
				{
				{
				this.state = 44;
				this.match(FilterParser.AND);
				this.state = 45;
				_localctx._negation = this.negation();
				_localctx._operands.push(_localctx._negation);
				}
				}
				this.state = 50;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
			}
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public negation(): NegationContext {
		let _localctx: NegationContext = new NegationContext(this._ctx, this.state);
		this.enterRule(_localctx, 6, FilterParser.RULE_negation);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 54;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			while (_la === FilterParser.NOT) {
				{
				{
				this.state = 51;
				_localctx._NOT = this.match(FilterParser.NOT);
				_localctx._nots.push(_localctx._NOT);
				}
				}
				this.state = 56;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
			}
			this.state = 57;
			_localctx._operand = this.predicate();
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public predicate(): PredicateContext {
		let _localctx: PredicateContext = new PredicateContext(this._ctx, this.state);
		this.enterRule(_localctx, 8, FilterParser.RULE_predicate);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 59;
			_localctx._left = this.sum();
			this.state = 97;
			this._errHandler.sync(this);
			switch (this._input.LA(1)) {
			case FilterParser.COMPARATOR:
				{
				this.state = 60;
				_localctx._test = this.match(FilterParser.COMPARATOR);
				this.state = 61;
				_localctx._right = this.sum();
				}
				break;
			case FilterParser.IS:
				{
				this.state = 62;
				_localctx._test = this.match(FilterParser.IS);
				this.state = 64;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
				if (_la === FilterParser.NOT) {
					{
					this.state = 63;
					_localctx._negated = this.match(FilterParser.NOT);
					}
				}

				this.state = 66;
				this.match(FilterParser.NULL);
				}
				break;
			case FilterParser.IN_LIST:
			case FilterParser.NOT:
			case FilterParser.IN:
			case FilterParser.LIKE:
			case FilterParser.BETWEEN:
				{
				this.state = 68;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
				if (_la === FilterParser.NOT) {
					{
					this.state = 67;
					_localctx._negated = this.match(FilterParser.NOT);
					}
				}

				this.state = 95;
				this._errHandler.sync(this);
				switch (this._input.LA(1)) {
				case FilterParser.IN:
					{
					this.state = 70;
					_localctx._test = this.match(FilterParser.IN);
					this.state = 71;
					this.match(FilterParser.OPEN);
					this.state = 72;
					_localctx._disjunction = this.disjunction();
					_localctx._items.push(_localctx._disjunction);
					this.state = 77;
					this._errHandler.sync(this);
					_la = this._input.LA(1);
					while (_la === FilterParser.COMMA) {
						{
						{
						this.state = 73;
						this.match(FilterParser.COMMA);
						this.state = 74;
						_localctx._disjunction = this.disjunction();
						_localctx._items.push(_localctx._disjunction);
						}
						}
						this.state = 79;
						this._errHandler.sync(this);
						_la = this._input.LA(1);
					}
					this.state = 80;
					this.match(FilterParser.CLOSE);
					}
					break;
				case FilterParser.IN_LIST:
					{
					this.state = 82;
					_localctx._test = this.match(FilterParser.IN_LIST);
					this.state = 83;
					_localctx._list = this.reference();
					}
					break;
				case FilterParser.LIKE:
					{
					this.state = 84;
					_localctx._test = this.match(FilterParser.LIKE);
					this.state = 85;
					_localctx._right = this.sum();
					this.state = 88;
					this._errHandler.sync(this);
					_la = this._input.LA(1);
					if (_la === FilterParser.ESCAPE) {
						{
						this.state = 86;
						this.match(FilterParser.ESCAPE);
						this.state = 87;
						_localctx._escape = this.sum();
						}
					}

					}
					break;
				case FilterParser.BETWEEN:
					{
					this.state = 90;
					_localctx._test = this.match(FilterParser.BETWEEN);
					this.state = 91;
					_localctx._right = this.sum();
					this.state = 92;
					this.match(FilterParser.AND);
					this.state = 93;
					_localctx._high = this.sum();
					}
					break;
				default:
					throw new NoViableAltException(this);
				}
				}
				break;
			case FilterParser.EOF:
			case FilterParser.AND:
			case FilterParser.OR:
			case FilterParser.END:
			case FilterParser.CLOSE:
			case FilterParser.COMMA:
				break;
			default:
				break;
			}
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public sum(): SumContext {
		let _localctx: SumContext = new SumContext(this._ctx, this.state);
		this.enterRule(_localctx, 10, FilterParser.RULE_sum);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 99;
			_localctx._product = this.product();
			_localctx._operands.push(_localctx._product);
			this.state = 104;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			while (_la === FilterParser.PLUS || _la === FilterParser.MINUS) {
				{
				{
				this.state = 100;
				_localctx.__tset208 = this._input.LT(1);
				_la = this._input.LA(1);
				if (!(_la === FilterParser.PLUS || _la === FilterParser.MINUS)) {
					_localctx.__tset208 = this._errHandler.recoverInline(this);
				} else {
					if (this._input.LA(1) === Token.EOF) {
						this.matchedEOF = true;
					}

					this._errHandler.reportMatch(this);
					this.consume();
				}
				_localctx._operators.push(_localctx.__tset208);
				this.state = 101;
				_localctx._product = this.product();
				_localctx._operands.push(_localctx._product);
				}
				}
				this.state = 106;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
			}
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public product(): ProductContext {
		let _localctx: ProductContext = new ProductContext(this._ctx, this.state);
		this.enterRule(_localctx, 12, FilterParser.RULE_product);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 107;
			_localctx._signed = this.signed();
			_localctx._operands.push(_localctx._signed);
			this.state = 112;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			while ((((_la) & ~0x1F) === 0 && ((1 << _la) & ((1 << FilterParser.STAR) | (1 << FilterParser.SLASH) | (1 << FilterParser.PERCENT))) !== 0)) {
				{
				{
				this.state = 108;
				_localctx.__tset234 = this._input.LT(1);
				_la = this._input.LA(1);
				if (!((((_la) & ~0x1F) === 0 && ((1 << _la) & ((1 << FilterParser.STAR) | (1 << FilterParser.SLASH) | (1 << FilterParser.PERCENT))) !== 0))) {
					_localctx.__tset234 = this._errHandler.recoverInline(this);
				} else {
					if (this._input.LA(1) === Token.EOF) {
						this.matchedEOF = true;
					}

					this._errHandler.reportMatch(this);
					this.consume();
				}
				_localctx._operators.push(_localctx.__tset234);
				this.state = 109;
				_localctx._signed = this.signed();
				_localctx._operands.push(_localctx._signed);
				}
				}
				this.state = 114;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
			}
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public signed(): SignedContext {
		let _localctx: SignedContext = new SignedContext(this._ctx, this.state);
		this.enterRule(_localctx, 14, FilterParser.RULE_signed);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 118;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			while (_la === FilterParser.PLUS || _la === FilterParser.MINUS) {
				{
				{
				this.state = 115;
				_localctx.__tset259 = this._input.LT(1);
				_la = this._input.LA(1);
				if (!(_la === FilterParser.PLUS || _la === FilterParser.MINUS)) {
					_localctx.__tset259 = this._errHandler.recoverInline(this);
				} else {
					if (this._input.LA(1) === Token.EOF) {
						this.matchedEOF = true;
					}

					this._errHandler.reportMatch(this);
					this.consume();
				}
				_localctx._signs.push(_localctx.__tset259);
				}
				}
				this.state = 120;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
			}
			this.state = 121;
			_localctx._operand = this.primary();
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public primary(): PrimaryContext {
		let _localctx: PrimaryContext = new PrimaryContext(this._ctx, this.state);
		this.enterRule(_localctx, 16, FilterParser.RULE_primary);
		let _la: number;
		try {
			this.state = 150;
			this._errHandler.sync(this);
			switch ( this.interpreter.adaptivePredict(this._input, 13, this._ctx) ) {
			case 1:
				this.enterOuterAlt(_localctx, 1);
				{
				this.state = 123;
				this.match(FilterParser.STRING);
				}
				break;

			case 2:
				this.enterOuterAlt(_localctx, 2);
				{
				this.state = 124;
				this.match(FilterParser.NUMBER);
				}
				break;

			case 3:
				this.enterOuterAlt(_localctx, 3);
				{
				this.state = 125;
				this.match(FilterParser.TRUE);
				}
				break;

			case 4:
				this.enterOuterAlt(_localctx, 4);
				{
				this.state = 126;
				this.match(FilterParser.FALSE);
				}
				break;

			case 5:
				this.enterOuterAlt(_localctx, 5);
				{
				this.state = 127;
				this.match(FilterParser.NULL);
				}
				break;

			case 6:
				this.enterOuterAlt(_localctx, 6);
				{
				this.state = 128;
				this.match(FilterParser.INF);
				}
				break;

			case 7:
				this.enterOuterAlt(_localctx, 7);
				{
				this.state = 129;
				this.match(FilterParser.NAN);
				}
				break;

			case 8:
				this.enterOuterAlt(_localctx, 8);
				{
				this.state = 130;
				this.match(FilterParser.PARAMETER);
				}
				break;

			case 9:
				this.enterOuterAlt(_localctx, 9);
				{
				this.state = 131;
				this.match(FilterParser.OPEN);
				this.state = 132;
				_localctx._inner = this.disjunction();
				this.state = 133;
				this.match(FilterParser.CLOSE);
				}
				break;

			case 10:
				this.enterOuterAlt(_localctx, 10);
				{
				this.state = 135;
				this.match(FilterParser.EXISTS);
				this.state = 136;
				this.match(FilterParser.OPEN);
				this.state = 137;
				_localctx._field = this.reference();
				this.state = 138;
				this.match(FilterParser.CLOSE);
				}
				break;

			case 11:
				this.enterOuterAlt(_localctx, 11);
				{
				this.state = 140;
				_la = this._input.LA(1);
				if (!(_la === FilterParser.SOME || _la === FilterParser.EVERY)) {
				this._errHandler.recoverInline(this);
				} else {
					if (this._input.LA(1) === Token.EOF) {
						this.matchedEOF = true;
					}

					this._errHandler.reportMatch(this);
					this.consume();
				}
				this.state = 141;
				_localctx._variable = this.name();
				this.state = 142;
				this.match(FilterParser.IN_LIST);
				this.state = 143;
				_localctx._field = this.reference();
				this.state = 144;
				this.match(FilterParser.SATISFIES);
				this.state = 145;
				_localctx._inner = this.disjunction();
				this.state = 146;
				this.match(FilterParser.END);
				}
				break;

			case 12:
				this.enterOuterAlt(_localctx, 12);
				{
				this.state = 148;
				_localctx._invocation = this.call();
				}
				break;

			case 13:
				this.enterOuterAlt(_localctx, 13);
				{
				this.state = 149;
				_localctx._field = this.reference();
				}
				break;
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public call(): CallContext {
		let _localctx: CallContext = new CallContext(this._ctx, this.state);
		this.enterRule(_localctx, 18, FilterParser.RULE_call);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 154;
			this._errHandler.sync(this);
			switch ( this.interpreter.adaptivePredict(this._input, 14, this._ctx) ) {
			case 1:
				{
				this.state = 152;
				_localctx._vendor = this.match(FilterParser.NAME);
				this.state = 153;
				this.match(FilterParser.COLON);
				}
				break;
			}
			this.state = 156;
			_localctx._callee = this.match(FilterParser.NAME);
			this.state = 157;
			this.match(FilterParser.OPEN);
			this.state = 166;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			if ((((_la) & ~0x1F) === 0 && ((1 << _la) & ((1 << FilterParser.NOT) | (1 << FilterParser.NULL) | (1 << FilterParser.TRUE) | (1 << FilterParser.FALSE) | (1 << FilterParser.EXISTS) | (1 << FilterParser.SOME) | (1 << FilterParser.EVERY) | (1 << FilterParser.INF) | (1 << FilterParser.NAN) | (1 << FilterParser.PLUS) | (1 << FilterParser.MINUS) | (1 << FilterParser.OPEN) | (1 << FilterParser.OPEN_BRACKET))) !== 0) || ((((_la - 36)) & ~0x1F) === 0 && ((1 << (_la - 36)) & ((1 << (FilterParser.NUMBER - 36)) | (1 << (FilterParser.STRING - 36)) | (1 << (FilterParser.DOUBLE_QUOTED - 36)) | (1 << (FilterParser.PARAMETER - 36)) | (1 << (FilterParser.NAME - 36)))) !== 0)) {
				{
				this.state = 158;
				_localctx._disjunction = this.disjunction();
				_localctx._args.push(_localctx._disjunction);
				this.state = 163;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
				while (_la === FilterParser.COMMA) {
					{
					{
					this.state = 159;
					this.match(FilterParser.COMMA);
					this.state = 160;
					_localctx._disjunction = this.disjunction();
					_localctx._args.push(_localctx._disjunction);
					}
					}
					this.state = 165;
					this._errHandler.sync(this);
					_la = this._input.LA(1);
				}
				}
			}

			this.state = 168;
			this.match(FilterParser.CLOSE);
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public reference(): ReferenceContext {
		let _localctx: ReferenceContext = new ReferenceContext(this._ctx, this.state);
		this.enterRule(_localctx, 20, FilterParser.RULE_reference);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 170;
			_localctx._head = this.name();
			this.state = 174;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			while (_la === FilterParser.OPEN_BRACKET || _la === FilterParser.DOT) {
				{
				{
				this.state = 171;
				_localctx._step = this.step();
				_localctx._steps.push(_localctx._step);
				}
				}
				this.state = 176;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
			}
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public step(): StepContext {
		let _localctx: StepContext = new StepContext(this._ctx, this.state);
		this.enterRule(_localctx, 22, FilterParser.RULE_step);
		try {
			this.state = 183;
			this._errHandler.sync(this);
			switch (this._input.LA(1)) {
			case FilterParser.DOT:
				this.enterOuterAlt(_localctx, 1);
				{
				this.state = 177;
				this.match(FilterParser.DOT);
				this.state = 178;
				_localctx._key = this.name();
				}
				break;
			case FilterParser.OPEN_BRACKET:
				this.enterOuterAlt(_localctx, 2);
				{
				this.state = 179;
				this.match(FilterParser.OPEN_BRACKET);
				this.state = 180;
				_localctx._index = this.sum();
				this.state = 181;
				this.match(FilterParser.CLOSE_BRACKET);
				}
				break;
			default:
				throw new NoViableAltException(this);
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public name(): NameContext {
		let _localctx: NameContext = new NameContext(this._ctx, this.state);
		this.enterRule(_localctx, 24, FilterParser.RULE_name);
		try {
			this.state = 189;
			this._errHandler.sync(this);
			switch (this._input.LA(1)) {
			case FilterParser.NAME:
				this.enterOuterAlt(_localctx, 1);
				{
				this.state = 185;
				this.match(FilterParser.NAME);
				}
				break;
			case FilterParser.DOUBLE_QUOTED:
				this.enterOuterAlt(_localctx, 2);
				{
				this.state = 186;
				this.match(FilterParser.DOUBLE_QUOTED);
				}
				break;
			case FilterParser.OPEN_BRACKET:
				this.enterOuterAlt(_localctx, 3);
				{
				this.state = 187;
				this.match(FilterParser.OPEN_BRACKET);
				this.state = 188;
				this.match(FilterParser.NAME_AND_BRACKET);
				}
				break;
			default:
				throw new NoViableAltException(this);
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public action(): ActionContext {
		let _localctx: ActionContext = new ActionContext(this._ctx, this.state);
		this.enterRule(_localctx, 26, FilterParser.RULE_action);
		let _la: number;
		try {
			this.enterOuterAlt(_localctx, 1);
			{
			this.state = 195;
			this._errHandler.sync(this);
			_la = this._input.LA(1);
			do {
				{
				{
				this.state = 191;
				_localctx._statement = this.statement();
				_localctx._statements.push(_localctx._statement);
				this.state = 193;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
				if (_la === FilterParser.SEMICOLON) {
					{
					this.state = 192;
					this.match(FilterParser.SEMICOLON);
					}
				}

				}
				}
				this.state = 197;
				this._errHandler.sync(this);
				_la = this._input.LA(1);
			} while (_la === FilterParser.SET || _la === FilterParser.REMOVE);
			this.state = 199;
			this.match(FilterParser.EOF);
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}
	// @RuleVersion(0)
	public statement(): StatementContext {
		let _localctx: StatementContext = new StatementContext(this._ctx, this.state);
		this.enterRule(_localctx, 28, FilterParser.RULE_statement);
		try {
			this.state = 208;
			this._errHandler.sync(this);
			switch (this._input.LA(1)) {
			case FilterParser.SET:
				this.enterOuterAlt(_localctx, 1);
				{
				this.state = 201;
				this.match(FilterParser.SET);
				this.state = 202;
				_localctx._target = this.reference();
				this.state = 203;
				this.match(FilterParser.COMPARATOR);
				this.state = 204;
				_localctx._value = this.sum();
				}
				break;
			case FilterParser.REMOVE:
				this.enterOuterAlt(_localctx, 2);
				{
				this.state = 206;
				this.match(FilterParser.REMOVE);
				this.state = 207;
				_localctx._target = this.reference();
				}
				break;
			default:
				throw new NoViableAltException(this);
			}
		}
		catch (re) {
			if (re instanceof RecognitionException) {
				_localctx.exception = re;
				this._errHandler.reportError(this, re);
				this._errHandler.recover(this, re);
			} else {
				throw re;
			}
		}
		finally {
			this.exitRule();
		}
		return _localctx;
	}

	public static readonly _serializedATN: string =
		"\x03\uC91D\uCABA\u058D\uAFBA\u4F53\u0607\uEA8B\uC241\x03.\xD5\x04\x02" +
		"\t\x02\x04\x03\t\x03\x04\x04\t\x04\x04\x05\t\x05\x04\x06\t\x06\x04\x07" +
		"\t\x07\x04\b\t\b\x04\t\t\t\x04\n\t\n\x04\v\t\v\x04\f\t\f\x04\r\t\r\x04" +
		"\x0E\t\x0E\x04\x0F\t\x0F\x04\x10\t\x10\x03\x02\x05\x02\"\n\x02\x03\x02" +
		"\x03\x02\x03\x03\x03\x03\x03\x03\x07\x03)\n\x03\f\x03\x0E\x03,\v\x03\x03" +
		"\x04\x03\x04\x03\x04\x07\x041\n\x04\f\x04\x0E\x044\v\x04\x03\x05\x07\x05" +
		"7\n\x05\f\x05\x0E\x05:\v\x05\x03\x05\x03\x05\x03\x06\x03\x06\x03\x06\x03" +
		"\x06\x03\x06\x05\x06C\n\x06\x03\x06\x03\x06\x05\x06G\n\x06\x03\x06\x03" +
		"\x06\x03\x06\x03\x06\x03\x06\x07\x06N\n\x06\f\x06\x0E\x06Q\v\x06\x03\x06" +
		"\x03\x06\x03\x06\x03\x06\x03\x06\x03\x06\x03\x06\x03\x06\x05\x06[\n\x06" +
		"\x03\x06\x03\x06\x03\x06\x03\x06\x03\x06\x05\x06b\n\x06\x05\x06d\n\x06" +
		"\x03\x07\x03\x07\x03\x07\x07\x07i\n\x07\f\x07\x0E\x07l\v\x07\x03\b\x03" +
		"\b\x03\b\x07\bq\n\b\f\b\x0E\bt\v\b\x03\t\x07\tw\n\t\f\t\x0E\tz\v\t\x03" +
		"\t\x03\t\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03" +
		"\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03\n\x03" +
		"\n\x03\n\x03\n\x03\n\x03\n\x05\n\x99\n\n\x03\v\x03\v\x05\v\x9D\n\v\x03" +
		"\v\x03\v\x03\v\x03\v\x03\v\x07\v\xA4\n\v\f\v\x0E\v\xA7\v\v\x05\v\xA9\n" +
		"\v\x03\v\x03\v\x03\f\x03\f\x07\f\xAF\n\f\f\f\x0E\f\xB2\v\f\x03\r\x03\r" +
		"\x03\r\x03\r\x03\r\x03\r\x05\r\xBA\n\r\x03\x0E\x03\x0E\x03\x0E\x03\x0E" +
		"\x05\x0E\xC0\n\x0E\x03\x0F\x03\x0F\x05\x0F\xC4\n\x0F\x06\x0F\xC6\n\x0F" +
		"\r\x0F\x0E\x0F\xC7\x03\x0F\x03\x0F\x03\x10\x03\x10\x03\x10\x03\x10\x03" +
		"\x10\x03\x10\x03\x10\x05\x10\xD3\n\x10\x03\x10\x02\x02\x02\x11\x02\x02" +
		"\x04\x02\x06\x02\b\x02\n\x02\f\x02\x0E\x02\x10\x02\x12\x02\x14\x02\x16" +
		"\x02\x18\x02\x1A\x02\x1C\x02\x1E\x02\x02\x05\x03\x02\x1A\x1B\x03\x02\x1C" +
		"\x1E\x03\x02\x13\x14\x02\xEC\x02!\x03\x02\x02\x02\x04%\x03\x02\x02\x02" +
		"\x06-\x03\x02\x02\x02\b8\x03\x02\x02\x02\n=\x03\x02\x02\x02\fe\x03\x02" +
		"\x02\x02\x0Em\x03\x02\x02\x02\x10x\x03\x02\x02\x02\x12\x98\x03\x02\x02" +
		"\x02\x14\x9C\x03\x02\x02\x02\x16\xAC\x03\x02\x02\x02\x18\xB9\x03\x02\x02" +
		"\x02\x1A\xBF\x03\x02\x02\x02\x1C\xC5\x03\x02\x02\x02\x1E\xD2\x03\x02\x02" +
		"\x02 \"\x05\x04\x03\x02! \x03\x02\x02\x02!\"\x03\x02\x02\x02\"#\x03\x02" +
		"\x02\x02#$\x07\x02\x02\x03$\x03\x03\x02\x02\x02%*\x05\x06\x04\x02&\'\x07" +
		"\b\x02\x02\')\x05\x06\x04\x02(&\x03\x02\x02\x02),\x03\x02\x02\x02*(\x03" +
		"\x02\x02\x02*+\x03\x02\x02\x02+\x05\x03\x02\x02\x02,*\x03\x02\x02\x02" +
		"-2\x05\b\x05\x02./\x07\x07\x02\x02/1\x05\b\x05\x020.\x03\x02\x02\x021" +
		"4\x03\x02\x02\x0220\x03\x02\x02\x0223\x03\x02\x02\x023\x07\x03\x02\x02" +
		"\x0242\x03\x02\x02\x0257\x07\t\x02\x0265\x03\x02\x02\x027:\x03\x02\x02" +
		"\x0286\x03\x02\x02\x0289\x03\x02\x02\x029;\x03\x02\x02\x02:8\x03\x02\x02" +
		"\x02;<\x05\n\x06\x02<\t\x03\x02\x02\x02=c\x05\f\x07\x02>?\x07\x19\x02" +
		"\x02?d\x05\f\x07\x02@B\x07\v\x02\x02AC\x07\t\x02\x02BA\x03\x02\x02\x02" +
		"BC\x03\x02\x02\x02CD\x03\x02\x02\x02Dd\x07\x0E\x02\x02EG\x07\t\x02\x02" +
		"FE\x03\x02\x02\x02FG\x03\x02\x02\x02Ga\x03\x02\x02\x02HI\x07\n\x02\x02" +
		"IJ\x07\x1F\x02\x02JO\x05\x04\x03\x02KL\x07#\x02\x02LN\x05\x04\x03\x02" +
		"MK\x03\x02\x02\x02NQ\x03\x02\x02\x02OM\x03\x02\x02\x02OP\x03\x02\x02\x02" +
		"PR\x03\x02\x02\x02QO\x03\x02\x02\x02RS\x07 \x02\x02Sb\x03\x02\x02\x02" +
		"TU\x07\x03\x02\x02Ub\x05\x16\f\x02VW\x07\f\x02\x02WZ\x05\f\x07\x02XY\x07" +
		"\r\x02\x02Y[\x05\f\x07\x02ZX\x03\x02\x02\x02Z[\x03\x02\x02\x02[b\x03\x02" +
		"\x02\x02\\]\x07\x11\x02\x02]^\x05\f\x07\x02^_\x07\x07\x02\x02_`\x05\f" +
		"\x07\x02`b\x03\x02\x02\x02aH\x03\x02\x02\x02aT\x03\x02\x02\x02aV\x03\x02" +
		"\x02\x02a\\\x03\x02\x02\x02bd\x03\x02\x02\x02c>\x03\x02\x02\x02c@\x03" +
		"\x02\x02\x02cF\x03\x02\x02\x02cd\x03\x02\x02\x02d\v\x03\x02\x02\x02ej" +
		"\x05\x0E\b\x02fg\t\x02\x02\x02gi\x05\x0E\b\x02hf\x03\x02\x02\x02il\x03" +
		"\x02\x02\x02jh\x03\x02\x02\x02jk\x03\x02\x02\x02k\r\x03\x02\x02\x02lj" +
		"\x03\x02\x02\x02mr\x05\x10\t\x02no\t\x03\x02\x02oq\x05\x10\t\x02pn\x03" +
		"\x02\x02\x02qt\x03\x02\x02\x02rp\x03\x02\x02\x02rs\x03\x02\x02\x02s\x0F" +
		"\x03\x02\x02\x02tr\x03\x02\x02\x02uw\t\x02\x02\x02vu\x03\x02\x02\x02w" +
		"z\x03\x02\x02\x02xv\x03\x02\x02\x02xy\x03\x02\x02\x02y{\x03\x02\x02\x02" +
		"zx\x03\x02\x02\x02{|\x05\x12\n\x02|\x11\x03\x02\x02\x02}\x99\x07\'\x02" +
		"\x02~\x99\x07&\x02\x02\x7F\x99\x07\x0F\x02\x02\x80\x99\x07\x10\x02\x02" +
		"\x81\x99\x07\x0E\x02\x02\x82\x99\x07\x17\x02\x02\x83\x99\x07\x18\x02\x02" +
		"\x84\x99\x07)\x02\x02\x85\x86\x07\x1F\x02\x02\x86\x87\x05\x04\x03\x02" +
		"\x87\x88\x07 \x02\x02\x88\x99\x03\x02\x02\x02\x89\x8A\x07\x12\x02\x02" +
		"\x8A\x8B\x07\x1F\x02\x02\x8B\x8C\x05\x16\f\x02\x8C\x8D\x07 \x02\x02\x8D" +
		"\x99\x03\x02\x02\x02\x8E\x8F\t\x04\x02\x02\x8F\x90\x05\x1A\x0E\x02\x90" +
		"\x91\x07\x03\x02\x02\x91\x92\x05\x16\f\x02\x92\x93\x07\x15\x02\x02\x93" +
		"\x94\x05\x04\x03\x02\x94\x95\x07\x16\x02\x02\x95\x99\x03\x02\x02\x02\x96" +
		"\x99\x05\x14\v\x02\x97\x99\x05\x16\f\x02\x98}\x03\x02\x02\x02\x98~\x03" +
		"\x02\x02\x02\x98\x7F\x03\x02\x02\x02\x98\x80\x03\x02\x02\x02\x98\x81\x03" +
		"\x02\x02\x02\x98\x82\x03\x02\x02\x02\x98\x83\x03\x02\x02\x02\x98\x84\x03" +
		"\x02\x02\x02\x98\x85\x03\x02\x02\x02\x98\x89\x03\x02\x02\x02\x98\x8E\x03" +
		"\x02\x02\x02\x98\x96\x03\x02\x02\x02\x98\x97\x03\x02\x02\x02\x99\x13\x03" +
		"\x02\x02\x02\x9A\x9B\x07*\x02\x02\x9B\x9D\x07%\x02\x02\x9C\x9A\x03\x02" +
		"\x02\x02\x9C\x9D\x03\x02\x02\x02\x9D\x9E\x03\x02\x02\x02\x9E\x9F\x07*" +
		"\x02\x02\x9F\xA8\x07\x1F\x02\x02\xA0\xA5\x05\x04\x03\x02\xA1\xA2\x07#" +
		"\x02\x02\xA2\xA4\x05\x04\x03\x02\xA3\xA1\x03\x02\x02\x02\xA4\xA7\x03\x02" +
		"\x02\x02\xA5\xA3\x03\x02\x02\x02\xA5\xA6\x03\x02\x02\x02\xA6\xA9\x03\x02" +
		"\x02\x02\xA7\xA5\x03\x02\x02\x02\xA8\xA0\x03\x02\x02\x02\xA8\xA9\x03\x02" +
		"\x02\x02\xA9\xAA\x03\x02\x02\x02\xAA\xAB\x07 \x02\x02\xAB\x15\x03\x02" +
		"\x02\x02\xAC\xB0\x05\x1A\x0E\x02\xAD\xAF\x05\x18\r\x02\xAE\xAD\x03\x02" +
		"\x02\x02\xAF\xB2\x03\x02\x02\x02\xB0\xAE\x03\x02\x02\x02\xB0\xB1\x03\x02" +
		"\x02\x02\xB1\x17\x03\x02\x02\x02\xB2\xB0\x03\x02\x02\x02\xB3\xB4\x07$" +
		"\x02\x02\xB4\xBA\x05\x1A\x0E\x02\xB5\xB6\x07!\x02\x02\xB6\xB7\x05\f\x07" +
		"\x02\xB7\xB8\x07\"\x02\x02\xB8\xBA\x03\x02\x02\x02\xB9\xB3\x03\x02\x02" +
		"\x02\xB9\xB5\x03\x02\x02\x02\xBA\x19\x03\x02\x02\x02\xBB\xC0\x07*\x02" +
		"\x02\xBC\xC0\x07(\x02\x02\xBD\xBE\x07!\x02\x02\xBE\xC0\x07-\x02\x02\xBF" +
		"\xBB\x03\x02\x02\x02\xBF\xBC\x03\x02\x02\x02\xBF\xBD\x03\x02\x02\x02\xC0" +
		"\x1B\x03\x02\x02\x02\xC1\xC3\x05\x1E\x10\x02\xC2\xC4\x07\x06\x02\x02\xC3" +
		"\xC2\x03\x02\x02\x02\xC3\xC4\x03\x02\x02\x02\xC4\xC6\x03\x02\x02\x02\xC5" +
		"\xC1\x03\x02\x02\x02\xC6\xC7\x03\x02\x02\x02\xC7\xC5\x03\x02\x02\x02\xC7" +
		"\xC8\x03\x02\x02\x02\xC8\xC9\x03\x02\x02\x02\xC9\xCA\x07\x02\x02\x03\xCA" +
		"\x1D\x03\x02\x02\x02\xCB\xCC\x07\x04\x02\x02\xCC\xCD\x05\x16\f\x02\xCD" +
		"\xCE\x07\x19\x02\x02\xCE\xCF\x05\f\x07\x02\xCF\xD3\x03\x02\x02\x02\xD0" +
		"\xD1\x07\x05\x02\x02\xD1\xD3\x05\x16\f\x02\xD2\xCB\x03\x02\x02\x02\xD2" +
		"\xD0\x03\x02\x02\x02\xD3\x1F\x03\x02\x02\x02\x19!*28BFOZacjrx\x98\x9C" +
		"\xA5\xA8\xB0\xB9\xBF\xC3\xC7\xD2";
	public static __ATN: ATN;
	public static get _ATN(): ATN {
		if (!FilterParser.__ATN) {
			FilterParser.__ATN = new ATNDeserializer().deserialize(Utils.toCharArray(FilterParser._serializedATN));
		}

		return FilterParser.__ATN;
	}

}

export class FilterContext extends ParserRuleContext {
	public _condition!: DisjunctionContext;
	public EOF(): TerminalNode { return this.getToken(FilterParser.EOF, 0); }
	public disjunction(): DisjunctionContext | undefined {
		return this.tryGetRuleContext(0, DisjunctionContext);
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_filter; }
}


export class DisjunctionContext extends ParserRuleContext {
	public _conjunction!: ConjunctionContext;
	public _operands: ConjunctionContext[] = [];
	public conjunction(): ConjunctionContext[];
	public conjunction(i: number): ConjunctionContext;
	public conjunction(i?: number): ConjunctionContext | ConjunctionContext[] {
		if (i === undefined) {
			return this.getRuleContexts(ConjunctionContext);
		} else {
			return this.getRuleContext(i, ConjunctionContext);
		}
	}
	public OR(): TerminalNode[];
	public OR(i: number): TerminalNode;
	public OR(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.OR);
		} else {
			return this.getToken(FilterParser.OR, i);
		}
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_disjunction; }
}


export class ConjunctionContext extends ParserRuleContext {
	public _negation!: NegationContext;
	public _operands: NegationContext[] = [];
	public negation(): NegationContext[];
	public negation(i: number): NegationContext;
	public negation(i?: number): NegationContext | NegationContext[] {
		if (i === undefined) {
			return this.getRuleContexts(NegationContext);
		} else {
			return this.getRuleContext(i, NegationContext);
		}
	}
	public AND(): TerminalNode[];
	public AND(i: number): TerminalNode;
	public AND(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.AND);
		} else {
			return this.getToken(FilterParser.AND, i);
		}
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_conjunction; }
}


export class NegationContext extends ParserRuleContext {
	public _NOT!: Token;
	public _nots: Token[] = [];
	public _operand!: PredicateContext;
	public predicate(): PredicateContext {
		return this.getRuleContext(0, PredicateContext);
	}
	public NOT(): TerminalNode[];
	public NOT(i: number): TerminalNode;
	public NOT(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.NOT);
		} else {
			return this.getToken(FilterParser.NOT, i);
		}
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_negation; }
}


export class PredicateContext extends ParserRuleContext {
	public _left!: SumContext;
	public _test!: Token;
	public _right!: SumContext;
	public _negated!: Token;
	public _disjunction!: DisjunctionContext;
	public _items: DisjunctionContext[] = [];
	public _list!: ReferenceContext;
	public _escape!: SumContext;
	public _high!: SumContext;
	public sum(): SumContext[];
	public sum(i: number): SumContext;
	public sum(i?: number): SumContext | SumContext[] {
		if (i === undefined) {
			return this.getRuleContexts(SumContext);
		} else {
			return this.getRuleContext(i, SumContext);
		}
	}
	public NULL(): TerminalNode | undefined { return this.tryGetToken(FilterParser.NULL, 0); }
	public COMPARATOR(): TerminalNode | undefined { return this.tryGetToken(FilterParser.COMPARATOR, 0); }
	public IS(): TerminalNode | undefined { return this.tryGetToken(FilterParser.IS, 0); }
	public OPEN(): TerminalNode | undefined { return this.tryGetToken(FilterParser.OPEN, 0); }
	public CLOSE(): TerminalNode | undefined { return this.tryGetToken(FilterParser.CLOSE, 0); }
	public AND(): TerminalNode | undefined { return this.tryGetToken(FilterParser.AND, 0); }
	public IN(): TerminalNode | undefined { return this.tryGetToken(FilterParser.IN, 0); }
	public disjunction(): DisjunctionContext[];
	public disjunction(i: number): DisjunctionContext;
	public disjunction(i?: number): DisjunctionContext | DisjunctionContext[] {
		if (i === undefined) {
			return this.getRuleContexts(DisjunctionContext);
		} else {
			return this.getRuleContext(i, DisjunctionContext);
		}
	}
	public IN_LIST(): TerminalNode | undefined { return this.tryGetToken(FilterParser.IN_LIST, 0); }
	public reference(): ReferenceContext | undefined {
		return this.tryGetRuleContext(0, ReferenceContext);
	}
	public LIKE(): TerminalNode | undefined { return this.tryGetToken(FilterParser.LIKE, 0); }
	public BETWEEN(): TerminalNode | undefined { return this.tryGetToken(FilterParser.BETWEEN, 0); }
	public NOT(): TerminalNode | undefined { return this.tryGetToken(FilterParser.NOT, 0); }
	public COMMA(): TerminalNode[];
	public COMMA(i: number): TerminalNode;
	public COMMA(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.COMMA);
		} else {
			return this.getToken(FilterParser.COMMA, i);
		}
	}
	public ESCAPE(): TerminalNode | undefined { return this.tryGetToken(FilterParser.ESCAPE, 0); }
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_predicate; }
}


export class SumContext extends ParserRuleContext {
	public _product!: ProductContext;
	public _operands: ProductContext[] = [];
	public _PLUS!: Token;
	public _operators: Token[] = [];
	public _MINUS!: Token;
	public __tset208!: Token;
	public product(): ProductContext[];
	public product(i: number): ProductContext;
	public product(i?: number): ProductContext | ProductContext[] {
		if (i === undefined) {
			return this.getRuleContexts(ProductContext);
		} else {
			return this.getRuleContext(i, ProductContext);
		}
	}
	public PLUS(): TerminalNode[];
	public PLUS(i: number): TerminalNode;
	public PLUS(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.PLUS);
		} else {
			return this.getToken(FilterParser.PLUS, i);
		}
	}
	public MINUS(): TerminalNode[];
	public MINUS(i: number): TerminalNode;
	public MINUS(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.MINUS);
		} else {
			return this.getToken(FilterParser.MINUS, i);
		}
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_sum; }
}


export class ProductContext extends ParserRuleContext {
	public _signed!: SignedContext;
	public _operands: SignedContext[] = [];
	public _STAR!: Token;
	public _operators: Token[] = [];
	public _SLASH!: Token;
	public _PERCENT!: Token;
	public __tset234!: Token;
	public signed(): SignedContext[];
	public signed(i: number): SignedContext;
	public signed(i?: number): SignedContext | SignedContext[] {
		if (i === undefined) {
			return this.getRuleContexts(SignedContext);
		} else {
			return this.getRuleContext(i, SignedContext);
		}
	}
	public STAR(): TerminalNode[];
	public STAR(i: number): TerminalNode;
	public STAR(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.STAR);
		} else {
			return this.getToken(FilterParser.STAR, i);
		}
	}
	public SLASH(): TerminalNode[];
	public SLASH(i: number): TerminalNode;
	public SLASH(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.SLASH);
		} else {
			return this.getToken(FilterParser.SLASH, i);
		}
	}
	public PERCENT(): TerminalNode[];
	public PERCENT(i: number): TerminalNode;
	public PERCENT(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.PERCENT);
		} else {
			return this.getToken(FilterParser.PERCENT, i);
		}
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_product; }
}


export class SignedContext extends ParserRuleContext {
	public _PLUS!: Token;
	public _signs: Token[] = [];
	public _MINUS!: Token;
	public __tset259!: Token;
	public _operand!: PrimaryContext;
	public primary(): PrimaryContext {
		return this.getRuleContext(0, PrimaryContext);
	}
	public PLUS(): TerminalNode[];
	public PLUS(i: number): TerminalNode;
	public PLUS(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.PLUS);
		} else {
			return this.getToken(FilterParser.PLUS, i);
		}
	}
	public MINUS(): TerminalNode[];
	public MINUS(i: number): TerminalNode;
	public MINUS(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.MINUS);
		} else {
			return this.getToken(FilterParser.MINUS, i);
		}
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_signed; }
}


export class PrimaryContext extends ParserRuleContext {
	public _inner!: DisjunctionContext;
	public _field!: ReferenceContext;
	public _variable!: NameContext;
	public _invocation!: CallContext;
	public STRING(): TerminalNode | undefined { return this.tryGetToken(FilterParser.STRING, 0); }
	public NUMBER(): TerminalNode | undefined { return this.tryGetToken(FilterParser.NUMBER, 0); }
	public TRUE(): TerminalNode | undefined { return this.tryGetToken(FilterParser.TRUE, 0); }
	public FALSE(): TerminalNode | undefined { return this.tryGetToken(FilterParser.FALSE, 0); }
	public NULL(): TerminalNode | undefined { return this.tryGetToken(FilterParser.NULL, 0); }
	public INF(): TerminalNode | undefined { return this.tryGetToken(FilterParser.INF, 0); }
	public NAN(): TerminalNode | undefined { return this.tryGetToken(FilterParser.NAN, 0); }
	public PARAMETER(): TerminalNode | undefined { return this.tryGetToken(FilterParser.PARAMETER, 0); }
	public OPEN(): TerminalNode | undefined { return this.tryGetToken(FilterParser.OPEN, 0); }
	public CLOSE(): TerminalNode | undefined { return this.tryGetToken(FilterParser.CLOSE, 0); }
	public disjunction(): DisjunctionContext | undefined {
		return this.tryGetRuleContext(0, DisjunctionContext);
	}
	public EXISTS(): TerminalNode | undefined { return this.tryGetToken(FilterParser.EXISTS, 0); }
	public reference(): ReferenceContext | undefined {
		return this.tryGetRuleContext(0, ReferenceContext);
	}
	public IN_LIST(): TerminalNode | undefined { return this.tryGetToken(FilterParser.IN_LIST, 0); }
	public SATISFIES(): TerminalNode | undefined { return this.tryGetToken(FilterParser.SATISFIES, 0); }
	public END(): TerminalNode | undefined { return this.tryGetToken(FilterParser.END, 0); }
	public SOME(): TerminalNode | undefined { return this.tryGetToken(FilterParser.SOME, 0); }
	public EVERY(): TerminalNode | undefined { return this.tryGetToken(FilterParser.EVERY, 0); }
	public name(): NameContext | undefined {
		return this.tryGetRuleContext(0, NameContext);
	}
	public call(): CallContext | undefined {
		return this.tryGetRuleContext(0, CallContext);
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_primary; }
}


export class CallContext extends ParserRuleContext {
	public _vendor!: Token;
	public _callee!: Token;
	public _disjunction!: DisjunctionContext;
	public _args: DisjunctionContext[] = [];
	public OPEN(): TerminalNode { return this.getToken(FilterParser.OPEN, 0); }
	public CLOSE(): TerminalNode { return this.getToken(FilterParser.CLOSE, 0); }
	public NAME(): TerminalNode[];
	public NAME(i: number): TerminalNode;
	public NAME(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.NAME);
		} else {
			return this.getToken(FilterParser.NAME, i);
		}
	}
	public COLON(): TerminalNode | undefined { return this.tryGetToken(FilterParser.COLON, 0); }
	public disjunction(): DisjunctionContext[];
	public disjunction(i: number): DisjunctionContext;
	public disjunction(i?: number): DisjunctionContext | DisjunctionContext[] {
		if (i === undefined) {
			return this.getRuleContexts(DisjunctionContext);
		} else {
			return this.getRuleContext(i, DisjunctionContext);
		}
	}
	public COMMA(): TerminalNode[];
	public COMMA(i: number): TerminalNode;
	public COMMA(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.COMMA);
		} else {
			return this.getToken(FilterParser.COMMA, i);
		}
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_call; }
}


export class ReferenceContext extends ParserRuleContext {
	public _head!: NameContext;
	public _step!: StepContext;
	public _steps: StepContext[] = [];
	public name(): NameContext {
		return this.getRuleContext(0, NameContext);
	}
	public step(): StepContext[];
	public step(i: number): StepContext;
	public step(i?: number): StepContext | StepContext[] {
		if (i === undefined) {
			return this.getRuleContexts(StepContext);
		} else {
			return this.getRuleContext(i, StepContext);
		}
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_reference; }
}


export class StepContext extends ParserRuleContext {
	public _key!: NameContext;
	public _index!: SumContext;
	public DOT(): TerminalNode | undefined { return this.tryGetToken(FilterParser.DOT, 0); }
	public name(): NameContext | undefined {
		return this.tryGetRuleContext(0, NameContext);
	}
	public OPEN_BRACKET(): TerminalNode | undefined { return this.tryGetToken(FilterParser.OPEN_BRACKET, 0); }
	public CLOSE_BRACKET(): TerminalNode | undefined { return this.tryGetToken(FilterParser.CLOSE_BRACKET, 0); }
	public sum(): SumContext | undefined {
		return this.tryGetRuleContext(0, SumContext);
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_step; }
}


export class NameContext extends ParserRuleContext {
	public NAME(): TerminalNode | undefined { return this.tryGetToken(FilterParser.NAME, 0); }
	public DOUBLE_QUOTED(): TerminalNode | undefined { return this.tryGetToken(FilterParser.DOUBLE_QUOTED, 0); }
	public OPEN_BRACKET(): TerminalNode | undefined { return this.tryGetToken(FilterParser.OPEN_BRACKET, 0); }
	public NAME_AND_BRACKET(): TerminalNode | undefined { return this.tryGetToken(FilterParser.NAME_AND_BRACKET, 0); }
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_name; }
}


export class ActionContext extends ParserRuleContext {
	public _statement!: StatementContext;
	public _statements: StatementContext[] = [];
	public EOF(): TerminalNode { return this.getToken(FilterParser.EOF, 0); }
	public statement(): StatementContext[];
	public statement(i: number): StatementContext;
	public statement(i?: number): StatementContext | StatementContext[] {
		if (i === undefined) {
			return this.getRuleContexts(StatementContext);
		} else {
			return this.getRuleContext(i, StatementContext);
		}
	}
	public SEMICOLON(): TerminalNode[];
	public SEMICOLON(i: number): TerminalNode;
	public SEMICOLON(i?: number): TerminalNode | TerminalNode[] {
		if (i === undefined) {
			return this.getTokens(FilterParser.SEMICOLON);
		} else {
			return this.getToken(FilterParser.SEMICOLON, i);
		}
	}
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_action; }
}


export class StatementContext extends ParserRuleContext {
	public _target!: ReferenceContext;
	public _value!: SumContext;
	public SET(): TerminalNode | undefined { return this.tryGetToken(FilterParser.SET, 0); }
	public COMPARATOR(): TerminalNode | undefined { return this.tryGetToken(FilterParser.COMPARATOR, 0); }
	public reference(): ReferenceContext {
		return this.getRuleContext(0, ReferenceContext);
	}
	public sum(): SumContext | undefined {
		return this.tryGetRuleContext(0, SumContext);
	}
	public REMOVE(): TerminalNode | undefined { return this.tryGetToken(FilterParser.REMOVE, 0); }
	constructor(parent: ParserRuleContext | undefined, invokingState: number) {
		super(parent, invokingState);
	}
	// @Override
	public get ruleIndex(): number { return FilterParser.RULE_statement; }
}


