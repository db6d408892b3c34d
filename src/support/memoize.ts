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
