export function inModule() {
  return 'module';
}
