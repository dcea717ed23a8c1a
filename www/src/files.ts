/** A file that the user chose. The worker reads it, if crates/import wants it. */
export interface Picked {
  path: string;
  file: File;
}

export function chosenFiles(input: HTMLInputElement): Picked[] {
  return [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Must be called while the drop event is being handled, since the browser then empties `transfer`. */
export async function droppedFiles(transfer: DataTransfer): Promise<Picked[]> {
  const found = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesIn(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesIn(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[][] = [];
  // A reader gives its entries in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
}
