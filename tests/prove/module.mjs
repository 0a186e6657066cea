export function exported() {
  return 'exported';
}
