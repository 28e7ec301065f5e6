/** Logs each run, then prints the file `nvcc.says`. It hangs while `nvcc.hangs` exists. */
export const FAKE_NVCC = `#!/bin/sh
[ "$1" = --version ] && echo 'Cuda compilation tools, release 13.0' && exit
echo $$ >> "$0.runs"
while [ -e "$0.hangs" ]; do /bin/sleep 0.05; done
/bin/cat "$0.says"
! /bin/grep -q error "$0.says"
`;

export const registerUsage = (registers) => `ptxas info    : Compiling entry function '_Z1kPf' for 'sm_86'
ptxas info    : Function properties for _Z1kPf
    16 bytes stack frame, 8 bytes spill stores, 12 bytes spill loads
ptxas info    : Used ${registers} registers, used 0 barriers, 360 bytes cmem[0]
`;
