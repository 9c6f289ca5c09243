"""What every stage needs in order to run: errors, tasks, limits, random streams and the staging of outputs."""

from cnvcore.runtime.errors import File, InputError
from cnvcore.runtime.execution import ALL_CORES, ONE_THREAD, Progress, Runner
from cnvcore.runtime.limits import check_options, option, options_of, require_choice, require_within
from cnvcore.runtime.wording import counted, in_words, listed
