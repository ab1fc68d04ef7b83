// The table's screen: the players' picture on a canvas, put together from tiles. ES5, as link.js.
// The part "screen" is {width, height, tile}, and "screen COLUMN ROW" is a JPEG, or absent if black.
(function () {
  "use strict";
  var HINT_TIME = 6000; // ms
  var SETTLING = 250; // ms after the last change of the window's size
  var OK_KEY = 13;
  var LOST = "No connection to the GM’s laptop. Trying again…";
  var ELSEWHERE = "Open in another tab. Press OK or click to use this one.";
  // Nobody is there to click, and its viewers should see nothing but the picture.
  var IS_STREAMED = Boolean(window.obsstudio) || location.hash === "#stream";

  var frame = document.getElementById("screen");
  var canvas = document.getElementById("screen-picture");
  var hint = document.getElementById("screen-hint");
  var words = document.getElementById("screen-words");
  var painter = canvas.getContext("2d");
  var latestUpdate = 0; // goes up to drop an update that is still being decoded
  var toldSize = "";
  var settling = null;
  var hasHinted = false;
  var isJustLoaded = true;

  // The picture

  // Returns the tiles to draw for an update: those that it changes, or all for another grid.
  function tilesOf(changed, grid) {
    var tiles = [];
    for (var row = 0; row * grid.tile < grid.height; row += 1) {
      for (var column = 0; column * grid.tile < grid.width; column += 1) {
        var name = "screen " + column + " " + row;
        if (name in changed || "screen" in changed) {
          tiles.push({x: column * grid.tile, y: row * grid.tile, jpeg: link.part(name)});
        }
      }
    }
    return tiles;
  }

  // Gives each tile its `image`, and then calls `then`. One that cannot be read is left black.
  function decode(tiles, then) {
    var left = tiles.length + 1;
    function one() {
      left -= 1;
      if (left === 0) then();
    }
    tiles.forEach(function (tile) {
      if (!tile.jpeg) return one();
      tile.image = new Image();
      tile.image.onload = one;
      tile.image.onerror = function () {
        tile.image = null;
        one();
      };
      tile.image.src = "data:image/jpeg;base64," + tile.jpeg;
    });
    one();
  }

  // Draws a whole update in one go, so that no frame shows a part of it.
  function draw(tiles, grid) {
    if (canvas.width !== grid.width || canvas.height !== grid.height) {
      canvas.width = grid.width;
      canvas.height = grid.height;
    }
    if (tiles.length) place();
    tiles.forEach(function (tile) {
      if (tile.image) painter.drawImage(tile.image, tile.x, tile.y);
      else painter.fillRect(tile.x, tile.y, grid.tile, grid.tile);
    });
  }

  function goBlack() {
    latestUpdate += 1;
    painter.fillRect(0, 0, canvas.width, canvas.height);
  }

  // Makes the canvas as large as fits, in the middle. The hint has room of its own under it.
  function place() {
    var height = window.innerHeight - hint.offsetHeight;
    var scale = Math.min(window.innerWidth / canvas.width, height / canvas.height);
    canvas.style.width = canvas.width * scale + "px";
    canvas.style.height = canvas.height * scale + "px";
    canvas.style.left = Math.round((window.innerWidth - canvas.width * scale) / 2) + "px";
    canvas.style.top = Math.round((height - canvas.height * scale) / 2) + "px";
  }

  function tellSize() {
    var ratio = window.devicePixelRatio || 1;
    var width = Math.round(window.innerWidth * ratio);
    var height = Math.round(window.innerHeight * ratio);
    var size = width + "x" + height;
    if (frame.hidden || size === toldSize || !width || !height) return;
    toldSize = size;
    link.ask({type: "Measure", width: width, height: height});
  }

  link.onUpdate(function (changed, done) {
    var grid = link.part("screen");
    if (!grid) return done();
    var tiles = tilesOf(changed, grid);
    var mine = latestUpdate += 1;
    decode(tiles, function () {
      if (mine === latestUpdate) draw(tiles, grid);
      done();
    });
  });

  link.on("screen", function (grid) {
    frame.hidden = !grid;
    if (!grid) {
      toldSize = "";
      return goBlack();
    }
    tellSize();
    if (!hasHinted) showHint();
  });

  // A picture that is left standing could be one that the GM has blacked out since.
  link.on("connection", function (state) {
    words.textContent = "";
    if (state === "up") return;
    if (!IS_STREAMED) words.textContent = state === "elsewhere" ? ELSEWHERE : LOST;
    toldSize = "";
    setHint(false);
    goBlack();
  });

  window.addEventListener("resize", function () {
    place();
    clearTimeout(settling);
    settling = setTimeout(tellSize, SETTLING);
  });

  // Full screen

  var page = document.documentElement;
  var fillScreen = page.requestFullscreen || page.webkitRequestFullscreen ||
    page.webkitRequestFullScreen || page.mozRequestFullScreen || page.msRequestFullscreen;

  function showHint() {
    hasHinted = true;
    if (IS_STREAMED || !fillScreen) return;
    setHint(true);
    setTimeout(function () { setHint(false); }, HINT_TIME);
  }

  function setHint(isShown) {
    hint.className = isShown ? "shown" : "";
    place();
  }

  function takePress() {
    setHint(false);
    if (link.part("connection") === "elsewhere") link.connect();
    var asked = fillScreen && fillScreen.call(page);
    if (asked) asked.then(null, function () {}); // a browser may refuse, and the picture still shows
  }

  frame.onclick = takePress;
  document.addEventListener("keydown", function (event) {
    if (!frame.hidden && event.keyCode === OK_KEY) takePress();
  });

  // A streaming program asks to join by itself. Once refused, it must be loaded again to ask again.
  link.on("standing", function (now) {
    var mayAsk = now.standing === "stranger" || (now.standing === "turned away" && isJustLoaded);
    isJustLoaded = false;
    if (IS_STREAMED && mayAsk) link.ask({type: "Join", name: "Streaming program", as_screen: true});
  });
})();
