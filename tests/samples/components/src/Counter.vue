<template>
  <!-- <script>function commented() {}</script> -->
  <p data-testid="vue">😀 {{ shown }}</p>
  <button data-testid="vue-add" @click="add">Add</button>
  <button data-testid="vue-double" @click="() => (count *= 2)">Double</button>
  <button @click="() => (count = -1)" @blur="reset">Never</button>
</template>

<script setup lang="ts">
import { computed, ref } from 'vue';

const count = ref<number>(0);
const shown = computed(() => `is ${count.value}`);

function add(): void {
  count.value += 1;
}

function reset(): void {
  count.value = 0;
}
</script>
