import fits from './util';

export function check() {
  return fits('a');
}
