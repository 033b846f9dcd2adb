import { openLesson } from "./state/lesson";
import { openLibrary } from "./state/library";
import { startTour } from "./state/tour";
import { showControls } from "./view/controls";
import { showFiles } from "./view/files";
import { showGallery } from "./view/gallery";
import { showInspector } from "./view/inspector";
import { showPanels } from "./view/panels";
import { showSketch } from "./view/sketch";
import { showStatus } from "./view/status";
import { showTextbook } from "./view/textbook";
import { showTransport } from "./view/transport";

showControls();
showStatus();
showGallery();
showPanels();
showTransport();
showInspector();
showFiles();
showSketch();
showTextbook();

openLibrary();
openLesson();
startTour();
