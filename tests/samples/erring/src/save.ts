interface Saved { path: string }

export function save(): Saved {
  throw new Error('the disk is full');
}
