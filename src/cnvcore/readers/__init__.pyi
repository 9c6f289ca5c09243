from .cohort import place as place
from .cohort import read as read
from .options import ReadOptions as ReadOptions
from .regions import read_markers as read_markers
from .regions import read_mask as read_mask
from .sheets import read_array_list as read_array_list
from .sheets import read_sample_sheet as read_sample_sheet
