import { mount } from 'svelte';
import { createApp } from 'vue';
import InSvelte from './Counter.svelte';
import InVue from './Counter.vue';

createApp(InVue).mount('#vue');
mount(InSvelte, { target: document.body });
