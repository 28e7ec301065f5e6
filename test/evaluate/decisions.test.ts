import { evaluates } from './support';

const SIZES = 'for (int t : {256, 2048})';

describe('a known test whose outcome is kept in a value that is not followed', () => {
  const VERDICTS = {
    'an enumeration': ['Status', 'Status::Bad', 'Status::Good', 'fits(t) == Status::Good'],
    'a status object': ['absl::Status', 'absl::InternalError("large")', 'absl::OkStatus()', 'fits(t).ok()'],
    'an optional': ['std::optional<int>', 'std::nullopt', '1', 'fits(t).has_value()'],
    'a message': ['std::string', '"large"', '""', 'fits(t).empty()'],
    "a message's length": ['std::string', '"large"', '""', 'fits(t).size() == 0'],
    'an errno': ['int', 'EINVAL', '0', '!fits(t)'],
    'a float': ['float', 'INFINITY', '1', 'fits(t) < 2'],
  };
  for (const [kind, [type, bad, good, test]] of Object.entries(VERDICTS))
    evaluates(
      `guards a launch when it is returned as ${kind}`,
      `
      ${type} fits(int t) { if (t > 1024) return ${bad}; return ${good}; }
      int main() { ${SIZES} if (${test}) k<<<1, t>>>(); } // => live`,
    );

  evaluates(
    'guards a launch through a switch, a conditional, and a variable that the other arm would set',
    `
    const int kRows = 4;
    Status listed(int t) { switch (t) { case 128: case 256: return Status::Good; default: return Status::Bad; } }
    void bySwitch() { ${SIZES} if (listed(t) == Status::Good) k<<<1, t>>>(); } // => live
    void byConditional() { ${SIZES} { BOOL good = t > 1024 ? FALSE : TRUE; if (good) k<<<1, t>>>(); } } // => live
    void byOtherArm() { ${SIZES} { Status s = Status::Bad; if (t <= 1024) s = Status::Good; if (kRows < 1) s = Status::Bad; if (s == Status::Good) k<<<1, t>>>(); } } // => live`,
  );

  evaluates(
    'guards nothing if nobody tests the value, or if it tested another number',
    `
    Status fits(int t) { if (t > 1024) return Status::Bad; return Status::Good; }
    void ignored() { int t = 2048; Status s = fits(t); report(s); k<<<1, t>>>(); } // => 1, 2048 ! block-threads block-dim
    void other() { int t = 2048, n = 64; if (fits(n) == Status::Good) k<<<1, t>>>(); } // => 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    "is decided where the value is one of NVIDIA's error codes",
    `
    cublasStatus_t fits(int t) { if (t > 1024) return CUBLAS_STATUS_NOT_SUPPORTED; return CUBLAS_STATUS_SUCCESS; }
    void library() { ${SIZES} if (fits(t) == CUBLAS_STATUS_SUCCESS) k<<<1, t>>>(); } // => 1, 256
    void runtime() { ${SIZES} { cudaError_t e = cudaSuccess; if (t > 1024) e = cudaErrorInvalidConfiguration; if (!e) k<<<1, t>>>(); } } // => 1, 256
    void driver() { ${SIZES} { CUresult e = t > 1024 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS; if (e == CUDA_SUCCESS) k<<<1, t>>>(); } } // => 1, 256
    void lookAlike() { if (!cudaErrorFlag) k<<<1, 64>>>(); } // => 1, 64`,
  );
});

describe('conditions on objects that are out of sight', () => {
  evaluates(
    'test what was stored in their members',
    `
    void method() { ${SIZES} { Plan plan; plan.block = t; plan.rows = 4; if (plan.isValid()) k<<<1, t>>>(); } } // => live
    void function() { ${SIZES} { Plan plan; plan.block = t; if (canRun(plan)) k<<<1, t>>>(); } } // => live`,
  );

  evaluates(
    'agree with their opposites',
    `void run(std::string mode) { int t = mode == "wide" ? 2048 : 256; if (mode != "wide") k<<<1, t>>>(); } // => 1, 256`,
  );
});
