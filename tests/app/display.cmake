# Clicks must land true at the usual scale factors of a screen.
set(shown_tests board_test marks_test space_test window_test teaching_test click_test)
foreach(factor 1.5 2)
  add_test(NAME click_test_at_${factor} COMMAND click_test -silent)
  set_tests_properties(click_test_at_${factor} PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=${factor} TIMEOUT 600)
  list(APPEND shown_tests click_test_at_${factor})
endforeach()

# Windows on one display would take the keyboard from each other.
set_property(TEST ${shown_tests} PROPERTY RESOURCE_LOCK display)
set_property(TEST ${shown_tests} APPEND PROPERTY ENVIRONMENT QT_QPA_PLATFORM=xcb QT_QPA_PLATFORMTHEME=generic)
