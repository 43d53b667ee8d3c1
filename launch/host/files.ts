// WASI's calls on descriptors and paths. launch/wasi carries them out; this moves their arguments and
// results, and saves round trips by reading ahead and by not waiting for small writes.
import { bytes, vectors, view } from './memory';
import { call, type Integer, join, notYet, post } from './remote';

/** What the page knows of a descriptor. */
interface Descriptor {
  output?: (data: Uint8Array) => void;
  /** Says that the program has set its flags or rights, which only the host keeps. */
  altered?: boolean;
  /** Set for a regular file. Descriptors of the same file have the same one. */
  inode?: bigint;
  /** Says that a write need not be waited for. */
  mayDefer?: boolean;
  /** What has been read from the host but not by the program, and when. */
  ahead?: Uint8Array;
  readAt?: number;
  /** How much to read ahead next time. It grows while the program reads straight on. */
  stride?: number;
}

const maxTransfer = 4 << 20;
const maxStride = 1 << 20;
/** How long what was read ahead stays good, in milliseconds. During a pause the user may edit the file. */
const maxAge = 500;

const characterDevice = 2;
/** All but those to read, seek and tell, as launch/wasi has it. */
const outputRights = 0xfffffd9;

const descriptors = new Map<number, Descriptor>();

export function openStreams(inputIsFile: boolean, outputs: ((data: Uint8Array) => void)[]): void {
  descriptors.set(0, inputIsFile ? { inode: 0n } : { stride: maxStride });
  for (const [i, output] of outputs.entries()) descriptors.set(i + 1, { output });
}

/** Returns how many bytes can be read without the host. */
export function buffered(fd: number): number {
  return descriptors.get(fd)?.ahead?.length ?? 0;
}

/** Gives back what was read ahead in one file or in all, by moving the host's offset back. */
export function unread(inode?: bigint): void {
  for (const [fd, d] of descriptors) {
    if (d.inode === undefined || (inode !== undefined && d.inode !== inode)) continue;
    if (d.ahead?.length) post('fd_seek', [fd, -d.ahead.length, 1]);
    d.ahead = undefined;
    d.stride = 0;
  }
}

function readSome(fd: number, d: Descriptor, wanted: number): Uint8Array | number {
  if (d.inode !== undefined && d.ahead?.length && performance.now() - (d.readAt ?? 0) > maxAge) unread(d.inode);
  while (!d.ahead?.length) {
    const { errno, data } = call('fd_read', [fd, Math.max(wanted, d.stride ?? 0)]);
    if (errno === notYet) continue;
    if (errno || !data.length) return errno || data;
    d.ahead = data;
    d.readAt = performance.now();
    if (d.inode !== undefined) d.stride = Math.min(8 * data.length, maxStride);
  }
  const data = d.ahead.subarray(0, wanted);
  d.ahead = d.ahead.subarray(wanted);
  return data;
}

/** Fills buffers from next, which gives some bytes or an errno. Only a regular file is read more than once. */
function fill(
  d: Descriptor,
  buffers: Uint8Array[],
  resultAddress: number,
  next: (wanted: number, done: number) => Uint8Array | number,
): number {
  const wanted = buffers.reduce((sum, buffer) => sum + buffer.length, 0);
  let done = 0;
  let index = 0;
  for (let more = wanted > 0; more; ) {
    let data = next(wanted - done, done);
    if (typeof data === 'number' && done === 0) return data;
    if (typeof data === 'number') break;
    done += data.length;
    more = data.length > 0 && done < wanted && d.inode !== undefined;
    while (data.length) {
      const room = buffers[index] as Uint8Array;
      const size = Math.min(room.length, data.length);
      room.set(data.subarray(0, size));
      data = data.subarray(size);
      buffers[index] = room.subarray(size);
      if (size === room.length) index++;
    }
  }
  view().setUint32(resultAddress, done, true);
  return 0;
}

function write(fd: number, buffers: Uint8Array[], resultAddress: number, offset?: bigint): number {
  const d = descriptors.get(fd) ?? {};
  const data = join(buffers);
  if (d.output && offset === undefined) {
    d.output(data);
  } else {
    if (d.inode !== undefined) unread(d.inode);
    const send = d.mayDefer ? post : (...request: Parameters<typeof call>) => call(...request).errno;
    for (let done = 0; done === 0 || done < data.length; done += maxTransfer) {
      const part = data.subarray(done, done + maxTransfer);
      const errno =
        offset === undefined ? send('fd_write', [fd], part) : send('fd_pwrite', [fd, offset + BigInt(done)], part);
      if (errno) return errno;
    }
  }
  view().setUint32(resultAddress, data.length, true);
  return 0;
}

/**
 * The parameters of the calls that are only forwarded, a letter for each. An n is a number and an s a string. The
 * result goes to the address o, or to the buffer b; its length then goes to the address l. An s and a b are each
 * an address and a length.
 */
const signatures = {
  fd_advise: 'nnnn',
  fd_allocate: 'nnn',
  fd_close: 'n',
  fd_datasync: 'n',
  fd_fdstat_get: 'no',
  fd_fdstat_set_flags: 'nn',
  fd_fdstat_set_rights: 'nnn',
  fd_filestat_get: 'no',
  fd_filestat_set_size: 'nn',
  fd_filestat_set_times: 'nnnn',
  fd_prestat_dir_name: 'nb',
  fd_prestat_get: 'no',
  fd_readdir: 'nbnl',
  fd_renumber: 'nn',
  fd_seek: 'nnno',
  fd_sync: 'n',
  fd_tell: 'no',
  path_create_directory: 'ns',
  path_filestat_get: 'nnso',
  path_filestat_set_times: 'nnsnnn',
  path_link: 'nnsns',
  path_readlink: 'nsbl',
  path_remove_directory: 'ns',
  path_rename: 'nsns',
  path_symlink: 'sns',
  path_unlink_file: 'ns',
  sock_accept: 'n',
  sock_recv: 'n',
  sock_send: 'n',
  sock_shutdown: 'n',
};

function forward(name: keyof typeof signatures, values: Integer[]): number {
  const numbers: Integer[] = [];
  const strings: Uint8Array[] = [];
  let resultAddress: number | undefined;
  let lengthAddress: number | undefined;
  const next = () => values.shift() as number;
  for (const letter of signatures[name]) {
    if (letter === 's') strings.push(bytes(next(), next()));
    if (letter === 'o' || letter === 'b') resultAddress = next();
    if (letter === 'n' || letter === 'b') numbers.push(next());
    if (letter === 'l') lengthAddress = next();
  }
  // Of these calls, only those on a file's own descriptor can see its offset or change its bytes.
  const inode = descriptors.get(numbers[0] as number)?.inode;
  if (inode !== undefined) unread(inode);
  const { errno, data } = call(name, numbers, ...strings);
  if (errno) return errno;
  if (resultAddress !== undefined) bytes(resultAddress, data.length).set(data);
  if (lengthAddress !== undefined) view().setUint32(lengthAddress, data.length, true);
  return 0;
}

export const fileCalls = {
  ...Object.fromEntries(
    Object.keys(signatures).map((name) => [
      name,
      (...values: Integer[]) => forward(name as keyof typeof signatures, values),
    ]),
  ),
  fd_close(fd: number): number {
    const errno = forward('fd_close', [fd]);
    descriptors.delete(fd);
    return errno;
  },
  fd_renumber(from: number, to: number): number {
    const errno = forward('fd_renumber', [from, to]);
    const moved = descriptors.get(from) ?? {};
    if (errno) return errno;
    descriptors.delete(from);
    descriptors.set(to, moved);
    return 0;
  },
  // The C library asks this before its first output, so it must work in a call at a pause too.
  fd_fdstat_get(fd: number, result: number): number {
    const d = descriptors.get(fd);
    if (!d?.output || d.altered) return forward('fd_fdstat_get', [fd, result]);
    bytes(result, 24).fill(0)[0] = characterDevice;
    view().setUint32(result + 8, outputRights, true);
    return 0;
  },
  fd_fdstat_set_flags(fd: number, flags: number): number {
    const d = descriptors.get(fd);
    if (d) d.altered = true;
    return forward('fd_fdstat_set_flags', [fd, flags]);
  },
  fd_fdstat_set_rights(fd: number, rights: bigint, inheriting: bigint): number {
    const d = descriptors.get(fd);
    if (d) Object.assign(d, { altered: true, mayDefer: false }); // The host must now say whether a write is allowed.
    return forward('fd_fdstat_set_rights', [fd, rights, inheriting]);
  },
  fd_read(fd: number, array: number, count: number, result: number): number {
    const d = descriptors.get(fd) ?? {};
    return fill(d, vectors(array, count), result, (wanted) => readSome(fd, d, wanted));
  },
  fd_pread: (fd: number, array: number, count: number, offset: bigint, result: number): number =>
    fill(descriptors.get(fd) ?? {}, vectors(array, count), result, (wanted, done) => {
      const { errno, data } = call('fd_pread', [fd, wanted, offset + BigInt(done)]);
      return errno || data;
    }),
  fd_write: (fd: number, array: number, count: number, result: number): number =>
    write(fd, vectors(array, count), result),
  fd_pwrite: (fd: number, array: number, count: number, offset: bigint, result: number): number =>
    write(fd, vectors(array, count), result, offset),
  path_open(
    parent: number,
    lookup: number,
    path: number,
    length: number,
    how: number,
    rights: bigint,
    inheriting: bigint,
    flags: number,
    result: number,
  ): number {
    const { errno, data } = call('path_open', [parent, lookup, how, rights, inheriting, flags], bytes(path, length));
    if (errno) return errno;
    const opened = new DataView(data.buffer);
    const fd = opened.getUint32(0, true);
    const inode = data[4] ? opened.getBigUint64(6, true) : undefined;
    if (inode !== undefined) unread(inode); // Opening may have emptied the file.
    descriptors.set(fd, { inode, mayDefer: inode !== undefined && data[5] === 1 });
    view().setUint32(result, fd, true);
    return 0;
  },
};
