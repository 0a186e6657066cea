export function normalize(text: string) {
  return text;
}
export function hook() {}
export function validate(count: number) {
  return count > 0;
}
export default function isFilled(text: string) {
  return text !== '';
}
export function kept() {
  console.log('kept');
}

class Base {}
export class Counter extends Base {
  step = 1;
  constructor(private start = 0) {
    super();
    console.log('made');
    console.log('twice');
  }
  next() {
    return this.start + this.step;
  }
}
export class Box {
  constructor(public size: number) {}
}
