/** The first release that has each of these. */
export const since = {
  builtinPluginCount: '2.1.72',
  hookEvents: '2.1.88',
  hookEndsInLog: '2.1.303',
  pluginErrors: '2.1.141',
  restricted: '2.1.248',
};
