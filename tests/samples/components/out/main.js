import { mount } from "svelte";
import { defineComponent, ref, computed, openBlock, createElementBlock, Fragment, createElementVNode, toDisplayString, createApp } from "vue";
import "svelte/internal/init-operations";
import "svelte/internal/disclose-version";
import * as $ from "svelte/internal/client";
var root = $.from_html(`<p data-testid="svelte"> </p> <button data-testid="svelte-add">Add</button> <button data-testid="svelte-double">Double</button> <button>Never</button>`, 1);
function Counter($$anchor) {
  let count = $.state(0);
  function add() {
    $.set(count, $.get(count) + 1);
  }
  function reset() {
    $.set(count, 0);
  }
  var fragment = root();
  var p = $.first_child(fragment);
  var text = $.only_child(p);
  var button = $.sibling(p, 2);
  var button_1 = $.sibling(button, 2);
  var button_2 = $.sibling(button_1, 2);
  $.template_effect(() => $.set_text(text, `😀 is ${$.get(count) ?? ""}`));
  $.delegated("click", button, add);
  $.delegated("click", button_1, () => {
    $.set(count, $.get(count) * 2);
  });
  $.delegated("click", button_2, () => $.set(count, -1));
  $.event("blur", button_2, reset);
  $.append($$anchor, fragment);
}
$.delegate(["click"]);
const _hoisted_1 = { "data-testid": "vue" };
const _sfc_main = /* @__PURE__ */ defineComponent({
  __name: "Counter",
  setup(__props) {
    const count = ref(0);
    const shown = computed(() => `is ${count.value}`);
    function add() {
      count.value += 1;
    }
    function reset() {
      count.value = 0;
    }
    return (_ctx, _cache) => {
      return openBlock(), createElementBlock(Fragment, null, [
        createElementVNode("p", _hoisted_1, "😀 " + toDisplayString(shown.value), 1),
        createElementVNode("button", {
          "data-testid": "vue-add",
          onClick: add
        }, "Add"),
        createElementVNode("button", {
          "data-testid": "vue-double",
          onClick: _cache[0] || (_cache[0] = () => count.value *= 2)
        }, "Double"),
        createElementVNode("button", {
          onClick: _cache[1] || (_cache[1] = () => count.value = -1),
          onBlur: reset
        }, "Never", 32)
      ], 64);
    };
  }
});
createApp(_sfc_main).mount("#vue");
mount(Counter, { target: document.body });
//# sourceMappingURL=main.js.map
