// Syntax colours. Stream modes can start anywhere in a file, so line 200,000 is coloured at once.
import { StreamLanguage, type StreamParser, syntaxHighlighting } from '@codemirror/language';
import { c, clike, cpp } from '@codemirror/legacy-modes/mode/clike';
import { javascript } from '@codemirror/legacy-modes/mode/javascript';
import { rust } from '@codemirror/legacy-modes/mode/rust';
import type { Extension } from '@codemirror/state';
import { classHighlighter } from '@lezer/highlight';

const words = (text: string) => Object.fromEntries(text.split(' ').map((word) => [word, true]));

const zig = clike({
  name: 'zig',
  keywords: words(
    'align and break catch comptime const continue defer else enum errdefer error export extern fn for if inline ' +
      'noinline or orelse packed pub return struct switch test try union unreachable var volatile while',
  ),
  types: words('anytype bool f16 f32 f64 i8 i16 i32 i64 i128 isize noreturn type u8 u16 u32 u64 u128 usize void'),
  atoms: words('true false null undefined'),
});

const parsers: Record<string, StreamParser<unknown>> = { c, rs: rust, zig, js: javascript, mjs: javascript };

/** C++ is the default, because its standard headers have no suffix. */
export function languageOf(fileName: string): Extension {
  const parser = parsers[fileName.split('.').pop() ?? ''] ?? cpp;
  return [StreamLanguage.define(parser), syntaxHighlighting(classHighlighter)];
}
