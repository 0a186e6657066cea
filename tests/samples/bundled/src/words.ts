const face: string = '😀😀'; export const shout = (text: string): string => `${text}${face}`;

export function dropped(): void {}

export class Counter {
  constructor(private count: number) {}

  static zero(): Counter {
    return new Counter(0);
  }

  async next(): Promise<number> {
    return [1].map((step) => this.count + step)[0];
  }
}
