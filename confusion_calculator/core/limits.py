"""The stated limits on input. docs/api.md lists them for users."""

MIN_CLASSES = 2
MAX_CLASSES_BY_HAND = 8
# Past this many, the page only shows results.
MAX_GRID_CLASSES = 100
MAX_CLASSES = 1000
MAX_COUNT = 2**53 - 1
# Past these numbers the smallest groups are pooled: in tables and charts, and in links and JSON. Gates judge them all.
MAX_GROUPS_SHOWN = 50
MAX_GROUPS = 1000
MAX_MODELS = 20
# The cells in all the groups' matrices together, or all the models'.
MAX_GROUP_CELLS = 5_000_000
# The ratings of all raters together, where items with the same ratings count once.
MAX_RATINGS = 2_000_000
MAX_NAME_LENGTH = 80
MAX_SCORE = 1e100

MEGABYTE = 2**20
MAX_REQUEST_BYTES = MEGABYTE
# The page's own form, whose state may hold two runs of the most classes.
MAX_FORM_BYTES = 8 * MEGABYTE
MAX_REPORT_BYTES = 16 * MEGABYTE
MAX_PASTE_BYTES = 10 * MEGABYTE
MAX_ROWS_BYTES = 256 * MEGABYTE
MAX_UPLOAD_BYTES = 1024 * MEGABYTE
MAX_SITE_UPLOAD_BYTES = 200 * MEGABYTE

# The server and the nginx settings in docs/hosting.md both open links of twice this length.
MAX_LINK_LENGTH = 32_000
# The same for the link in an export, and for packed cases in JSON.
MAX_PACKED_LENGTH = 2_000_000
