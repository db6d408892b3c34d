/** Remembers a function's result for each object that it is given. Further arguments must follow from that object. */
export function memoize<Key extends object, Rest extends unknown[], Result>(
  compute: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  const results = new WeakMap<Key, Result>();
  return (key, ...rest) => {
    if (!results.has(key)) results.set(key, compute(key, ...rest));
    return results.get(key) as Result;
  };
}

/** Remembers a function's result for each text. It forgets them all once the texts have more than `mostCharacters`. */
export function memoizeByText<Result>(
  compute: (text: string) => Result,
  mostCharacters = 500_000,
): (text: string) => Result {
  const results = new Map<string, Result>();
  let characters = 0;
  return (text) => {
    if (results.has(text)) return results.get(text) as Result;
    if (characters > mostCharacters) {
      results.clear();
      characters = 0;
    }
    const result = compute(text);
    results.set(text, result);
    characters += text.length;
    return result;
  };
}
