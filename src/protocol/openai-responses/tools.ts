import { type Json, type JsonObject, mapsIn } from '../../support/json.js';

/** A tool as the request declares it. */
export interface DeclaredTool {
  name: string;
  namespace?: string;
  definition: JsonObject;
}

/** A tool in a namespace goes by both names, as `clock__sleep`. `functions` is the namespace of those that have none. */
export const fullName = (name: Json | undefined, namespace: Json | undefined): string =>
  typeof namespace === 'string' && namespace !== 'functions'
    ? `${namespace.replace(/__$/, '')}__${String(name)}`
    : String(name);

/** Tools are in the `tools` field, or in input items of their own. */
export function declaredTools({ tools, input }: JsonObject): DeclaredTool[] {
  return [tools, ...mapsIn(input).map((item) => item.tools)].flatMap(mapsIn).flatMap((tool): DeclaredTool[] => {
    if (tool.type !== 'namespace') return [{ name: String(tool.name ?? tool.type), definition: tool }];
    const namespace = String(tool.name);
    return mapsIn(tool.tools).map((definition) => ({
      name: fullName(definition.name, namespace),
      namespace,
      definition,
    }));
  });
}
