import type { TestExpression } from 'unbash';

/** The words that tests such as `-f` are applied to, as written. */
export function testedFiles(expression: TestExpression): string[] {
  switch (expression.type) {
    case 'TestUnary':
      return [expression.operand.value];
    case 'TestLogical':
      return expression.operands.flatMap(testedFiles);
    case 'TestNot':
      return testedFiles(expression.operand);
    case 'TestGroup':
      return testedFiles(expression.expression);
    case 'TestBinary':
      return [];
  }
}
