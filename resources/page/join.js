// Asking to join, and what a device shows while it is not admitted or not connected.
(function () {
  "use strict";
  var WORDS = {
    "stranger": "Join the game at this table.",
    "asking": "Waiting for the GM to admit you. Your number is",
    "turned away": "The GM has not admitted this device, or has removed it."
  };
  var OFFLINE = {
    lost: "No connection to the GM’s laptop. Trying again…",
    elsewhere: "Open in another tab. Tap to use this one.",
    full: "Too many devices are waiting to join. Trying again…",
    "no cookies": "This browser blocks cookies. Allow them for this address to join."
  };
  var asked = null; // the request to join, which is made again if the connection drops
  // A phone that is removed loads the page again, and the new connection knows nothing of that.
  var wasRemoved = location.hash === "#removed";
  if (wasRemoved) history.replaceState(null, "", "/");

  function byId(id) { return document.getElementById(id); }

  function join(asScreen) {
    asked = {type: "Join", name: byId("join-name").value.trim(), as_screen: asScreen};
    link.ask(asked);
  }

  byId("join").onsubmit = function (event) {
    event.preventDefault();
    join(false);
  };
  byId("join-as-screen").onclick = function () { join(true); };
  byId("offline").onclick = link.connect;

  link.on("standing", function (now) {
    var isAsking = now.standing === "asking";
    if (now.standing === "stranger" && asked) link.ask(asked);
    else if (!isAsking) asked = null;
    wasRemoved = wasRemoved && now.standing === "stranger";
    byId("join").hidden = now.standing === "admitted";
    byId("join-words").textContent = WORDS[wasRemoved ? "turned away" : now.standing] || "";
    byId("join-code").textContent = isAsking ? now.code : "";
    byId("join-choices").hidden = isAsking;
  });

  link.on("connection", function (state) {
    byId("offline").hidden = state === "up";
    byId("offline").textContent = OFFLINE[state] || "";
  });
})();
