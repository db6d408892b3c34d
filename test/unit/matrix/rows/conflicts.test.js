import test from 'ava';
import { refusesAt, rowWith } from '../matrices.js';

test(refusesAt, rowWith('{settings: {a: 1}, flags: {settings: x.json}}'), '3:5:', 'keeps only the last');
test(refusesAt, rowWith('files: {workspace/a: x, workspace/a/b: y}'), '3:5:', 'needs it to be a folder');
test(refusesAt, rowWith('files: {workspace: {a.txt: x}}'), '3:5:', 'workspace is a folder');
test(
  '--settings in args',
  refusesAt,
  rowWith('{settings: {a: 1}, args: [--settings=x.json]}'),
  '3:5:',
  'keeps only the last',
);

test(refusesAt, rowWith('files: {out: {link: ../..}, out/x: y}'), '3:5:', 'through the link out');
test(refusesAt, rowWith('guards: {g: {read: /etc/passwd}}'), '', "/etc/passwd lies outside the session's workspace");
test(refusesAt, rowWith('guards: {g: {run: a && b}}'), '', "the guard g can't be tried.");
test(refusesAt, rowWith('interactive: true\n    guards: {g: {read: a}}'), '', 'only in print mode');
