// Our scripts get the nodes of any page, so they ask a node what it has instead of testing its class, which differs
// from frame to frame. These are the members that only some kinds of node have.
interface Node {
  readonly activeElement?: Element | null;
  readonly host?: Element;
  readonly innerText?: string;
  readonly localName?: string;
  readonly shadowRoot?: ShadowRoot | null;
  readonly value?: any;
  assignedNodes?(options: AssignedNodesOptions): Node[];
  getElementById?(id: string): Element | null;
  getSelection?(): Selection | null;
  matches?(selector: string): boolean;
}

interface Element
  extends Partial<Pick<HTMLElement, 'inert' | 'isContentEditable' | 'offsetHeight' | 'offsetWidth' | 'onkeyup' | 'title'>>,
    Partial<Pick<HTMLInputElement, 'alt' | 'checked' | 'disabled' | 'indeterminate' | 'labels' | 'name' | 'placeholder'>>,
    Partial<Pick<HTMLInputElement, 'list' | 'readOnly' | 'selectionEnd' | 'selectionStart' | 'type'>>,
    Partial<Pick<HTMLSelectElement, 'multiple' | 'options' | 'selectedOptions' | 'size'>>,
    Partial<Pick<HTMLDetailsElement, 'open'>> {}
