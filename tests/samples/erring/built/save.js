exports.save = function save() { throw new Error('the disk is full'); };
//# sourceMappingURL=save.js.map
