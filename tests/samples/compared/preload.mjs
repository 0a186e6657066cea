import { contextBridge } from 'electron';

contextBridge.exposeInMainWorld('preloaded', 'as a module');
