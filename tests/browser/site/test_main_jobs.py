"""The page's own tests of the main jobs, which here get the site from `visit` and `app`."""

# ruff: noqa: F401
from tests.browser.test_drafts import (
    test_a_reload_keeps_a_slip_and_what_was_typed_after_it,
    test_back_and_forward_go_between_my_matrix_and_the_examples,
)
from tests.browser.test_from_file import (
    scored,
    test_a_cells_rows_show_as_text_download_and_need_the_file_after_a_reload,
    test_a_ranking_opens_any_two_models_as_a_comparison,
    test_past_a_hundred_classes_the_results_are_only_shown,
    test_the_box_the_slider_and_the_curve_move_the_grid_and_a_link_reopens_it,
)
from tests.browser.test_handover import test_an_earlier_export_opens_as_the_model_to_compare_with
from tests.browser.test_import import (
    test_a_dropped_workbook,
    test_a_spreadsheet_range_replaces_the_grid_from_any_cell,
    test_columns_are_asked_for_and_can_be_changed,
)
from tests.browser.test_losses import (
    test_all_mistakes_download_under_a_telling_name,
    test_the_way_back_from_a_cells_shares_keeps_the_counts_and_their_link,
)
from tests.browser.test_memory import test_a_group_is_scrolled_to_has_its_rows_and_back_returns_from_it
from tests.browser.test_pairing import test_two_files_are_dropped_in_turn_and_each_has_its_sheet
from tests.browser.test_probabilities import test_the_slider_hands_cases_over_and_a_link_reopens_it
from tests.browser.test_results import (
    test_a_png_and_a_json_file_that_opens_whole,
    test_comparison,
    test_real_use,
    test_the_true_rate,
)
from tests.browser.test_roles import (
    test_a_guessed_unit_is_in_sight_and_can_be_undone,
    test_two_files_are_matched_by_their_ids,
)
