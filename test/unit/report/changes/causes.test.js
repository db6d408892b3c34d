import test from 'ava';
import { catalogue } from '#src/harness/registry.js';

test('each explainedBy names a definition, and none leads back to itself', (t) => {
  const follow = (name, path) => {
    const definition = catalogue.definitions.find((other) => other.name === name);
    t.truthy(definition, name);
    if (t.false(path.includes(name), name))
      for (const next of definition.explainedBy ?? []) follow(next, [...path, name]);
  };
  for (const { name } of catalogue.definitions) follow(name, []);
});
