// The connection to the GM's laptop. It keeps the latest of each part, and comes back by itself.
// Like door.js and screen.js, this file is ES5, for the browsers of old televisions.
var link = (function () {
  "use strict";
  var SILENCE = 12000; // ms without an update after which the connection counts as lost
  var RETRY = 1500;
  var OPEN_ELSEWHERE = 4001;
  var LOST = {problem: "Not connected"};

  var parts = Object.create(null);
  var listeners = Object.create(null);
  var updateListeners = [];
  var awaitingReplies = [];
  var socket = null;
  var timer = null;
  var attempt = 0;

  // Besides the laptop's parts there are two of the page's own:
  // "standing" is {standing, code}, and "connection" is "up", "lost" or "elsewhere".
  function set(changed) {
    var names = Object.keys(changed);
    names.forEach(function (name) {
      if (changed[name] === null) delete parts[name];
      else parts[name] = changed[name];
    });
    names.forEach(function (name) {
      (listeners[name] || []).forEach(function (listener) { listener(changed[name]); });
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
    function done() {
      left -= 1;
      if (left === 0 && from === socket) from.send('{"type":"Confirm"}');
    }
    try {
      set(changed);
    } finally {
      updateListeners.forEach(function (listener) { listener(changed, done); });
      done();
    }
  }

  function after(milliseconds, step) {
    clearTimeout(timer);
    timer = setTimeout(step, milliseconds);
  }

  function hangUp() {
    attempt += 1;
    clearTimeout(timer);
    if (socket) {
      socket.onclose = socket.onmessage = null;
      socket.close();
    }
    socket = null;
    awaitingReplies.splice(0).forEach(function (then) { then(LOST); });
  }

  function lose(event) {
    hangUp();
    var isElsewhere = event && event.code === OPEN_ELSEWHERE;
    set({connection: isElsewhere ? "elsewhere" : "lost"});
    if (!isElsewhere) after(RETRY, connect);
  }

  function openSocket() {
    var opened = socket = new WebSocket("ws://" + location.host + "/socket");
    opened.onclose = lose;
    opened.onmessage = function (event) {
      after(SILENCE, lose);
      var message = JSON.parse(event.data);
      if (message.parts) takeUpdate(message, opened);
      else awaitingReplies.shift()(message.reply);
    };
  }

  function connect() {
    hangUp();
    var mine = attempt;
    var request = new XMLHttpRequest();
    request.onloadend = function () {
      if (mine !== attempt) return;
      if (request.status === 204) openSocket();
      else lose();
    };
    request.open("POST", "/key");
    request.send();
    after(SILENCE, lose);
  }

  // A phone that has slept may hold a dead socket without knowing it.
  document.addEventListener("visibilitychange", function () {
    if (!document.hidden) connect();
  });
  window.addEventListener("load", connect);

  return {
    connect: connect,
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
      if (!socket || socket.readyState !== WebSocket.OPEN) return then(LOST);
      awaitingReplies.push(then);
      socket.send(JSON.stringify(request));
    }
  };
})();
