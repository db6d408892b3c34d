// A pi package with one tool.
export default function helloPackage(pi) {
  pi.registerTool({
    name: 'hello',
    label: 'Hello',
    description: 'Returns a greeting.',
    parameters: { type: 'object', properties: {} },
    execute: async () => ({ content: [{ type: 'text', text: 'HELLO-2291' }], details: {} }),
  });
}
