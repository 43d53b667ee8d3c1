// Runs once in Node, and defines the function that sends a message with marks in both pipes.
function prepareMarks(name, mark) {
  const { writeSync } = require('node:fs');
  let count = 0;
  function write(fd, text) {
    for (;;) {
      try {
        return writeSync(fd, text);
      } catch (error) {
        if (error.code !== 'EAGAIN') throw error;
      }
    }
  }
  function sendMarked(send, text) {
    const line = `${mark}${++count};\n`;
    write(1, line);
    write(2, line);
    send(line + text);
  }
  Object.defineProperty(globalThis, name, { value: sendMarked, configurable: true });
}
