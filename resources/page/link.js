// The connection to the GM's laptop. It keeps the latest of each part, and comes back by itself.
// Like join.js and screen.js, this file is ES5, for the browsers of old televisions.
var link = (function () {
  "use strict";
  var VERSION = "{version}"; // the server fills it in
  var SILENCE = 12000; // ms without an update after which the connection counts as lost
  var CONNECTING_TIME = 5000;
  var RETRY = 1500;
  var RETRY_IF_REFUSED = 6000;
  var REFUSALS = {4001: "elsewhere", 4002: "full", 4003: "no cookies"}; // by the closing code
  var NOT_SENT = {problem: "Not connected"};
  var NOT_ANSWERED = {problem: "The connection dropped. Check whether that was done."};

  var parts = Object.create(null);
  var listeners = Object.create(null);
  var updateListeners = [];
  var awaitingReplies = [];
  var keyRequest = null;
  var socket = null;
  var timer = null;

  // Calls a listener, and returns whether that went well. Its error stops no other listener.
  function tell(listener, value, more) {
    try {
      listener(value, more);
      return true;
    } catch (error) {
      setTimeout(function () { throw error; }, 0);
      return false;
    }
  }

  // Besides the laptop's parts there are two of the page's own:
  // "standing" is {standing, code}, and "connection" is "up", "lost" or one of the REFUSALS.
  function set(changed) {
    var names = Object.keys(changed);
    names.forEach(function (name) {
      if (changed[name] === null) delete parts[name];
      else parts[name] = changed[name];
    });
    names.forEach(function (name) {
      (listeners[name] || []).forEach(function (listener) { tell(listener, changed[name]); });
    });
  }

  function takeUpdate(update, from) {
    var changed = update.parts;
    if (update.standing) {
      Object.keys(parts).forEach(function (name) {
        if (!(name in changed)) changed[name] = null;
      });
      changed.standing = {standing: update.standing, code: update.code};
      changed.connection = "up";
    }
    var left = updateListeners.length + 1;
    function countDown() {
      left -= 1;
      if (left === 0 && from === socket) from.send('{"type":"Confirm"}');
    }
    var toTell = updateListeners.slice();
    set(changed);
    toTell.forEach(function (listener) {
      var done = once(countDown);
      if (!tell(listener, changed, done)) done();
    });
    countDown();
  }

  function once(step) {
    var isDone = false;
    return function () {
      if (isDone) return;
      isDone = true;
      step();
    };
  }

  function after(milliseconds, step) {
    clearTimeout(timer);
    timer = setTimeout(step, milliseconds);
  }

  function hangUp() {
    clearTimeout(timer);
    if (keyRequest) {
      keyRequest.onloadend = null;
      keyRequest.abort();
    }
    if (socket) {
      socket.onclose = socket.onmessage = null;
      socket.close();
    }
    keyRequest = socket = null;
    awaitingReplies.splice(0).forEach(function (then) { tell(then, NOT_ANSWERED); });
  }

  function lose(event) {
    var refusal = event && REFUSALS[event.code];
    hangUp();
    set({connection: refusal || "lost"});
    after(refusal ? RETRY_IF_REFUSED : RETRY, retry);
  }

  // A tab that nobody has turned to never takes the connection from another.
  function retry() {
    connect(document.hidden || parts.connection === "elsewhere");
  }

  function takeOver() {
    connect(false);
  }

  function connect(yields) {
    hangUp();
    var request = keyRequest = new XMLHttpRequest();
    request.onloadend = function () {
      if (request.status !== 204) lose();
      else if (request.getResponseHeader("Page-Version") !== VERSION) location.reload();
      else openSocket(yields);
    };
    request.open("POST", "/key");
    request.send();
    after(CONNECTING_TIME, lose);
  }

  function openSocket(yields) {
    var opened = new WebSocket("ws://" + location.host + "/socket" + (yields ? "?yields" : ""));
    socket = opened;
    after(CONNECTING_TIME, lose);
    opened.onclose = lose;
    opened.onmessage = function (event) {
      after(SILENCE, lose);
      var message = JSON.parse(event.data);
      if (message.parts) takeUpdate(message, opened);
      else tell(awaitingReplies.shift(), message.reply);
    };
  }

  // A phone that has slept, or lost its Wi-Fi, may hold a dead socket without knowing it.
  window.addEventListener("load", function () {
    document.addEventListener("visibilitychange", function () {
      if (!document.hidden) takeOver();
    });
    window.addEventListener("online", retry);
    retry();
  });

  return {
    connect: takeOver,
    // The latest of a part, or null.
    part: function (name) { return name in parts ? parts[name] : null; },
    // Calls `listener(part)` at each change of a part. It gets null when the part is taken away.
    on: function (name, listener) {
      (listeners[name] = listeners[name] || []).push(listener);
    },
    // Calls `listener(changedParts, done)` at each update. No more comes until it calls `done`.
    onUpdate: function (listener) { updateListeners.push(listener); },
    // Sends a request, and calls `then` with {value} or {problem}.
    ask: function (request, then) {
      then = then || function () {};
      if (!socket || socket.readyState !== WebSocket.OPEN) return then(NOT_SENT);
      socket.send(JSON.stringify(request));
      awaitingReplies.push(then);
    }
  };
})();
