import { wordsOf } from '../redact/secret-names.ts';
import { oneOf } from '../word-lists.ts';

const TEST_WORD = /^(?:(?:unit|py)?test(?:s|ing|db)?|e2e)\d*$/;
const isLiveWord = oneOf('prod production live');
const isOtherDeployedWord = oneOf('prd staging stage stg preprod uat');

/** Whether the name of a database or an environment says that it is for tests. */
export function namesTests(text: string): boolean {
  const words = wordsOf(text);
  return words.some((word) => TEST_WORD.test(word)) && !words.some(isLiveWord);
}

/** Whether a text names an environment that runs on servers, such as production or staging. */
export function namesDeployment(text: string): boolean {
  return wordsOf(text).some((word) => isLiveWord(word) || isOtherDeployedWord(word));
}
