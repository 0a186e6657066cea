<script lang="ts">
  let count: number = $state(0);

  function add(): void {
    count += 1;
  }

  function reset(): void {
    count = 0;
  }
</script>

<p data-testid="svelte">😀 is {count}</p>
<button data-testid="svelte-add" onclick={add}>Add</button>
<button data-testid="svelte-double" onclick={() => { count *= 2; }}>Double</button>
<button onclick={() => (count = -1)} onblur={reset}>Never</button>
