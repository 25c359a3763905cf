// `test`, `[` and `[[`. Only comparisons of known text are decided; the disk may change before a file test runs.
import type { TestExpression } from 'unbash';
import { isKnown, withoutHoles } from './holes.js';
import { escapePattern, matchesPattern } from './patterns.js';
import { expandPattern, expandText } from './words.js';
import type { World } from './world.js';

/** Undefined when it could go either way. */
export type Truth = boolean | undefined;

const NUMERIC = new Map<string, (a: number, b: number) => boolean>([
  ['-eq', (a, b) => a === b],
  ['-ne', (a, b) => a !== b],
  ['-lt', (a, b) => a < b],
  ['-le', (a, b) => a <= b],
  ['-gt', (a, b) => a > b],
  ['-ge', (a, b) => a >= b],
]);

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);
const isFilled = (text: string): Truth => (withoutHoles(text) !== '' ? true : isKnown(text) ? false : undefined);

function unary(operator: string, operand: string): Truth {
  if (operator === '-n') return isFilled(operand);
  if (operator === '-z') return not(isFilled(operand));
  return operand === '' && /^-[defrswxL]$/.test(operator) ? false : undefined;
}

function binary(left: string, operator: string, pattern: string): Truth {
  if (!isKnown(left + pattern)) return undefined;
  if (operator === '=' || operator === '==') return matchesPattern(pattern, left);
  if (operator === '!=') return !matchesPattern(pattern, left);
  return /^-?\d+ -?\d+$/.test(`${left} ${pattern}`)
    ? NUMERIC.get(operator)?.(Number(left), Number(pattern))
    : undefined;
}

export function testArguments(args: readonly string[]): Truth {
  const [first = '', second = '', third = ''] = args;
  if (args.length <= 1) return isFilled(first);
  if (first === '!' && args.length <= 4) return not(testArguments(args.slice(1)));
  if (args.length === 2) return unary(first, second);
  return args.length === 3 ? binary(first, second, escapePattern(third)) : undefined;
}

export function testExpression(node: TestExpression, world: World): Truth {
  switch (node.type) {
    case 'TestUnary':
      return unary(node.operator, expandText(node.operand, world));
    case 'TestBinary':
      return binary(expandText(node.left, world), node.operator, expandPattern(node.right, world));
    case 'TestGroup':
      return testExpression(node.expression, world);
    case 'TestNot': {
      const truth = testExpression(node.operand, world);
      return node.negations.length % 2 === 1 ? not(truth) : truth;
    }
    case 'TestLogical': {
      const decisive = node.operator === '||';
      const truths = node.operands.map((operand) => testExpression(operand, world));
      return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
    }
  }
}
