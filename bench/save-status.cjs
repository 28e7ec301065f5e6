// Preloaded into a measured process: its peak memory can no longer be read once it has ended.
process.on('exit', () => {
  const fs = process.getBuiltinModule('node:fs');
  fs.writeFileSync(process.env.BENCH_STATUS_FILE, fs.readFileSync('/proc/self/status'));
});
