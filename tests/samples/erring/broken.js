throw new Error(`this script broke${globalThis.location?.search ?? ''}`);
