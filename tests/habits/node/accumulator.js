let total = 0;
exports.add = (x) => (total += x);
exports.total = () => total;
