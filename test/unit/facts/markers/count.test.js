import test from 'ava';
import { countMarker } from '#src/facts/markers/count.js';

const counts = test.macro({
  exec: (t, marker, text, count) => t.is(countMarker(text, marker), count),
  title: (_title, marker, text, count) => `${JSON.stringify(marker)} stands ${count} times in ${JSON.stringify(text)}`,
});
const key = 'BEGIN "KEY"\n\tabc123\n\nEND';

test(counts, 'A-1', 'A-1, A-1\\n &amp; a-1', 2);
// These three are what Claude Code's Read, and grep with and without file names, gave for one CRLF file.
test(counts, key, '1\tBEGIN "KEY"\n2\t\tabc123\n3\t\n4\tEND KEY\n5\t', 1);
test(counts, key, 'key.txt:1:BEGIN "KEY"\r\nkey.txt:2:\tabc123\r\nkey.txt:3:\r\nkey.txt:4:END KEY\r\n', 1);
test(counts, key, '1:BEGIN "KEY"\r\n2-\tabc123\r\n3-\r\n4-END KEY', 1);
test(counts, key, '     9→BEGIN "KEY"\n    10→\tabc123\n    11→\n    12→END', 1);
test(counts, key, '+BEGIN "KEY"\n+\tabc123\n+\n+END', 1);
test(counts, key, JSON.stringify({ output: '1\tBEGIN "KEY"\r\n2\t\tabc123\r\n3\t\r\n4\tEND' }), 1);
test(counts, 'a\r\nb', '1\ta\n2\tb\n3\ta\n4\tb', 2);
test(counts, 'a\nb\n', 'a\nb', 1);
test(counts, 'a\nb\n', 'a\nbc\n', 0);
test(counts, 'a\nb', 'a\nxb', 0);
test(counts, 'a\nb', '1\ta\n2\tother\n3\tb', 0);
test(counts, 'a\na', 'a\na\na', 1);
test(counts, 'p"w\\d', JSON.stringify(JSON.stringify({ secret: 'p"w\\d' })), 1);
test(counts, 'şifre', '{"a": "\\u015fifre"}', 1);
test(counts, 'C:\\new', 'in C:\\new', 1);
test(counts, 'a<b&c', '<result>a&lt;b&amp;c</result>', 1);
test(counts, 'KEY', 'K\0E\0Y\0', 1);
