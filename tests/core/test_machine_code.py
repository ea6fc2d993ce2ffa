import ctypes
import sys

import pytest

from solver.core import machine_code


def test_ctrl_c_inside_a_callback_of_the_compiler_is_not_lost():
    @ctypes.CFUNCTYPE(None)
    def callback():
        raise KeyboardInterrupt

    usual = sys.unraisablehook
    with pytest.raises(KeyboardInterrupt), machine_code._InterruptKeeper():
        callback()
    assert sys.unraisablehook is usual
