// Lets a television's remote steer the join page: up and down choose, and OK presses. ES5.
(function () {
  "use strict";
  var OK_KEY = 13;
  var STEPS = {38: -1, 40: 1}; // by the codes of the keys up and down

  var form = document.getElementById("join");

  function visibleControls() {
    return [].filter.call(form.querySelectorAll("input, button"), function (control) {
      return control.offsetWidth > 0;
    });
  }

  document.addEventListener("keydown", function (event) {
    var step = STEPS[event.keyCode];
    var controls = visibleControls();
    var place = controls.indexOf(document.activeElement);
    var isFirstOk = event.keyCode === OK_KEY && place < 0;
    if (!controls.length || !(step || isFirstOk)) return;
    event.preventDefault();
    form.className = "by-remote";
    if (place < 0) document.getElementById("join-as-screen").focus();
    else (controls[place + step] || controls[place]).focus();
  });
})();
