; The installer's own sentences, in the languages of Yarbus's windows. Windows' language chooses.

!insertmacro MUI_LANGUAGE English
LangString Welcome ${LANG_ENGLISH} "This installs Yarbus ${VERSION}, for typing with the eyes, in your Windows account. It needs no administrator and no internet.$\n$\nIf Yarbus is already installed, close it first. Everyone's texts, words and settings are kept."
LangString Finished ${LANG_ENGLISH} "Yarbus is now in the Start menu."
LangString Notices ${LANG_ENGLISH} "Show the third-party licences"
LangString Checking ${LANG_ENGLISH} "Checking that Yarbus runs on this computer..."
LangString InUse ${LANG_ENGLISH} "Yarbus is open, or its files are in use. Close it, and try again."
LangString Twice ${LANG_ENGLISH} "Yarbus is already being installed or removed, in another window."
LangString CannotRun ${LANG_ENGLISH} "This version cannot run here, so nothing was changed. It needs 64-bit Windows 10 or 11."
LangString Removing ${LANG_ENGLISH} "This removes the program. Everyone's texts, words and settings stay on this computer."

!insertmacro MUI_LANGUAGE German
LangString Welcome ${LANG_GERMAN} "Yarbus ${VERSION}, zum Schreiben mit den Augen, wird in Ihrem Windows-Konto installiert. Administratorrechte und Internet sind nicht nötig.$\n$\nFalls Yarbus schon installiert ist, schließen Sie es zuerst. Alle Texte, Wörter und Einstellungen bleiben erhalten."
LangString Finished ${LANG_GERMAN} "Yarbus ist jetzt im Startmenü."
LangString Notices ${LANG_GERMAN} "Lizenzen Dritter anzeigen"
LangString Checking ${LANG_GERMAN} "Es wird geprüft, ob Yarbus auf diesem Computer läuft..."
LangString InUse ${LANG_GERMAN} "Yarbus ist geöffnet, oder seine Dateien werden verwendet. Schließen Sie es, und versuchen Sie es erneut."
LangString Twice ${LANG_GERMAN} "Yarbus wird bereits in einem anderen Fenster installiert oder entfernt."
LangString CannotRun ${LANG_GERMAN} "Diese Version läuft hier nicht, daher wurde nichts geändert. Sie benötigt Windows 10 oder 11 mit 64 Bit."
LangString Removing ${LANG_GERMAN} "Das Programm wird entfernt. Alle Texte, Wörter und Einstellungen bleiben auf diesem Computer."

!insertmacro MUI_LANGUAGE Spanish
LangString Welcome ${LANG_SPANISH} "Se instalará Yarbus ${VERSION}, para escribir con los ojos, en su cuenta de Windows. No necesita administrador ni internet.$\n$\nSi Yarbus ya está instalado, ciérrelo primero. Se conservan todos los textos, palabras y ajustes."
LangString Finished ${LANG_SPANISH} "Yarbus ya está en el menú Inicio."
LangString Notices ${LANG_SPANISH} "Mostrar las licencias de terceros"
LangString Checking ${LANG_SPANISH} "Comprobando que Yarbus funciona en este equipo..."
LangString InUse ${LANG_SPANISH} "Yarbus está abierto, o sus archivos están en uso. Ciérrelo e inténtelo de nuevo."
LangString Twice ${LANG_SPANISH} "Yarbus ya se está instalando o quitando en otra ventana."
LangString CannotRun ${LANG_SPANISH} "Esta versión no funciona aquí, así que no se ha cambiado nada. Necesita Windows 10 u 11 de 64 bits."
LangString Removing ${LANG_SPANISH} "Se quitará el programa. Todos los textos, palabras y ajustes permanecen en este equipo."

!insertmacro MUI_LANGUAGE French
LangString Welcome ${LANG_FRENCH} "Yarbus ${VERSION}, pour écrire avec les yeux, va être installé dans votre compte Windows. Il ne faut ni administrateur ni internet.$\n$\nSi Yarbus est déjà installé, fermez-le d'abord. Tous les textes, mots et réglages sont conservés."
LangString Finished ${LANG_FRENCH} "Yarbus est maintenant dans le menu Démarrer."
LangString Notices ${LANG_FRENCH} "Afficher les licences tierces"
LangString Checking ${LANG_FRENCH} "Vérification que Yarbus fonctionne sur cet ordinateur..."
LangString InUse ${LANG_FRENCH} "Yarbus est ouvert, ou ses fichiers sont utilisés. Fermez-le, puis réessayez."
LangString Twice ${LANG_FRENCH} "Yarbus est déjà en cours d'installation ou de suppression dans une autre fenêtre."
LangString CannotRun ${LANG_FRENCH} "Cette version ne fonctionne pas ici, donc rien n'a été modifié. Il lui faut Windows 10 ou 11 en 64 bits."
LangString Removing ${LANG_FRENCH} "Le programme va être supprimé. Tous les textes, mots et réglages restent sur cet ordinateur."
