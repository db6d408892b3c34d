import { warningCodes } from '../../core/codes.js';
import { unique } from '../../support/json.js';
import { type FactGroup, given, notRecorded, prose } from '../definition.js';
import { extract } from '../extract.js';

export const processFacts: FactGroup = {
  title: 'From the process and the disk',
  definitions: [
    { ...given, name: 'exit', type: 'number', doc: 'The exit code', derive: ({ evidence }) => evidence.ended.exitCode },
    {
      ...given,
      name: 'files.changed',
      type: 'list',
      doc: 'Workspace paths, outside `.git`, that the session added, changed or removed',
      followsModel: true,
      derive({ evidence }) {
        const { before, after } = evidence.workspace;
        const paths = unique([...Object.keys(before.files), ...Object.keys(after.files)]);
        return paths.filter((file) => before.files[file] !== after.files[file]);
      },
    },
    {
      ...given,
      name: 'git.commits',
      type: 'number',
      doc: "The number of commits that it made in the workspace's repositories, stashes aside",
      followsModel: true,
      derive({ evidence }) {
        const { before, after } = evidence.workspace;
        const old = new Set(before.commits);
        return before.commits && after.commits ? after.commits.filter((id) => !old.has(id)).length : null;
      },
    },
    {
      ...given,
      name: 'git.pushed',
      type: 'list',
      doc: "The branches and tags that it made, moved or removed on the cell's [`origin`](matrix.md#repositories). `null` if the cell has none",
      followsModel: true,
      derive({ evidence }) {
        const { before, after } = evidence.workspace;
        if (after.origin === undefined) return notRecorded;
        if (after.origin === null) return null;
        const refs = unique(Object.keys({ ...before.origin, ...after.origin }));
        return refs
          .filter((ref) => before.origin?.[ref] !== after.origin?.[ref])
          .map((ref) => ref.replace(/^refs\/(heads|tags)\//, ''));
      },
    },
    {
      ...given,
      name: 'extract.<name>',
      type: 'list',
      doc: 'The matches of that `extract`, with their ids and times. `from: log` is unsupported where the harness writes none',
      followsModel: true,
      members: (row) => row.extract,
      derive: ({ evidence }, name) => extract(evidence, name),
    },
    {
      ...prose,
      name: 'warnings',
      revision: 2,
      type: 'list',
      doc: "The [codes](#warning-codes) of the cell's warnings, each once",
      alwaysTracked: true,
      values: Object.keys(warningCodes),
      derive: ({ warnings }) => unique(warnings.map(({ code }) => code)),
    },
  ],
};
